package dev.staygone.sinks.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The file or folder of a store. */
public record StorePath(Path dataDir, Path path) {
  public String address() {
    return real(path).toString();
  }

  /** Relative to the data folder, so that an installation which is moved whole keeps its stores. */
  public String identity() {
    Path from = real(dataDir);
    Path to = real(path);
    return (Objects.equals(from.getRoot(), to.getRoot()) ? from.relativize(to) : to).toString();
  }

  /**
   * Whether the store moved here from that address: nothing is there now, or only a link to this
   * path.
   */
  public boolean replaces(String address) {
    Path former = Path.of(address);
    return Files.notExists(former) || real(former).equals(real(path));
  }

  /** Follows links as far as the path exists, since a link can be pointed at another store. */
  private static Path real(Path path) {
    Path whole = path.toAbsolutePath().normalize();
    try {
      return whole.toRealPath();
    } catch (IOException missing) {
      Path parent = whole.getParent();
      return parent == null ? whole : real(parent).resolve(whole.getFileName());
    }
  }
}
