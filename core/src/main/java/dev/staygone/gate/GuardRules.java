package dev.staygone.gate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a guard applies the gate to an application's table. The first three name columns.
 *
 * @param parentGeneration the generation at which the writer read the parent
 * @param recreateRoles the database roles whose recreate marker is trusted
 * @param refusesWhilePaused whether a pause stops the table's writers, and not only its mirror
 */
public record GuardRules(
    String generation,
    @Nullable String parent,
    @Nullable String parentGeneration,
    List<String> recreateRoles,
    boolean refusesWhilePaused) {}
