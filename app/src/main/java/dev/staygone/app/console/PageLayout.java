package dev.staygone.app.console;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds every page.
 *
 * @param user null on the sign-in page
 */
public record PageLayout(
    @Nullable String user, boolean operator, String csrf, List<Link> navigation, String section) {}
