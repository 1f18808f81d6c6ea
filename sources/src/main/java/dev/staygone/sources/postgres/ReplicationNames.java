package dev.staygone.sources.postgres;

import dev.staygone.spi.Settings;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names of the feed's slot and publication.
 *
 * @param source the source's key in the config
 * @param slot the configured slot, if any
 * @param publication an existing one, which we only read. Without it, ours has the slot's name.
 */
record ReplicationNames(String source, @Nullable String slot, @Nullable String publication) {
  /** We drop a slot whose position is lost, so this prefix keeps us off other programs' slots. */
  static final String PREFIX = "staygone_";

  static ReplicationNames of(Settings settings) {
    Optional<String> slot = settings.find(PostgresType.SLOT);
    if (slot.isPresent() && !slot.get().matches(PREFIX + "[a-z0-9_]{1,54}")) {
      throw settings.wrong(
          "slot",
          "must be " + PREFIX + " and then up to 54 lower-case letters, digits or underscores",
          "Write it as in slot: staygone_posts");
    }
    return new ReplicationNames(
        settings.key(), slot.orElse(null), settings.find(PostgresType.PUBLICATION).orElse(null));
  }

  /** A slot's name must be unique across all of a server's databases. */
  String slotIn(String database) {
    if (slot != null) {
      return slot;
    }
    String name =
        source
            .substring(source.indexOf('.') + 1)
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]", "_");
    return PREFIX
        + name.substring(0, Math.min(name.length(), 32))
        + "_"
        + ShortHash.of(database, source);
  }
}
