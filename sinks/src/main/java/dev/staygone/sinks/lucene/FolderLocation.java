package dev.staygone.sinks.lucene;

import dev.staygone.sinks.local.StorePath;
import dev.staygone.spi.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/**
 * Where an index is.
 *
 * @param byName whether the folder is the default one, which is named after the sink
 */
record FolderLocation(StorePath folder, boolean byName) implements Sink.Location {
  @Override
  public String address() {
    return folder.address();
  }

  @Override
  public String identity() {
    return "lucene " + folder.identity();
  }

  @Override
  public boolean movedFrom(String address) {
    return folder.replaces(address);
  }

  @Override
  public boolean takeOver(String address) {
    try {
      Path own = Path.of(address());
      Path former = Path.of(address);
      if (!byName
          || Files.exists(own)
          || !Objects.equals(own.getParent(), former.getParent())
          || !IndexFolder.isIndex(former)) {
        return false;
      }
      Files.move(former, own, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException | InvalidPathException e) {
      // The old folder could not be moved, so the ledger keeps tracking it there.
      return false;
    }
  }
}
