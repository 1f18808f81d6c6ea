package dev.staygone.sources.drives;

import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** What a service says about files, a batch at a time. Several threads call it at once. */
public interface FileMetadata {
  int batchSize();

  /** Looks each ID up. A 404 counts only once the credential is shown to see what contained it. */
  Map<String, Lookup> look(List<String> ids, BooleanSupplier giveUp) throws UnusableReply;

  /** Who may read each file, by inheritance too. It leaves out those whose lookup failed. */
  Map<String, Readers> readers(List<String> files, BooleanSupplier giveUp) throws UnusableReply;

  /** The folder above each of these, if any is visible. It leaves out those whose lookup failed. */
  Map<String, Optional<String>> parents(List<String> folders, BooleanSupplier giveUp)
      throws UnusableReply;

  /** What a first look at one ID found. */
  sealed interface Lookup {}

  /** Nothing more need be asked. */
  record Settled(FetchAnswer answer) implements Lookup {
    public static Settled unknown(UnusableReply failure) {
      return new Settled(new FetchAnswer.Unknown(failure.reason()));
    }
  }

  /**
   * A file to mirror.
   *
   * @param link where a person opens it, which grants nothing
   * @param drive the name of the part that holds it
   */
  record File(
      String name,
      Optional<String> link,
      String version,
      String drive,
      Optional<String> parent,
      Download download)
      implements Lookup {}

  /** Gets a file's body. */
  interface Download {
    /** Returns nothing if this one file may not be downloaded. */
    Optional<Body> get(BooleanSupplier giveUp) throws UnusableReply;
  }
}
