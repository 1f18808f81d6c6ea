package dev.staygone.sources.drives;

import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Source;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a source. Each has a listing and a change log of its own, and is a container. */
public interface Drives {
  /** The parts that exist now, as far as they could be found. */
  record DriveList(Set<String> names, Optional<UnusableReply> failure) {
    public static DriveList of(Collection<String> names) {
      return new DriveList(Set.copyOf(names), Optional.empty());
    }

    /** The names in order, unless any may be missing. */
    public List<String> all() throws UnusableReply {
      if (failure.isPresent()) {
        throw failure.get();
      }
      return names.stream().sorted().toList();
    }
  }

  /** Asks the service which parts the config covers. */
  DriveList roll();

  /** Lists one part to its end marker. */
  void list(String name, @Nullable String resumeAt, Source.Listing listing) throws UnusableReply;
}
