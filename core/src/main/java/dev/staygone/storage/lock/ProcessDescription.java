package dev.staygone.storage.lock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Describes this process to an operator. Its arguments are left out, since they may hold a record's
 * ID.
 */
public final class ProcessDescription {
  public static final String NAME =
      "process " + ProcessHandle.current().pid() + host().map(host -> " on " + host).orElse("");

  private ProcessDescription() {}

  /** InetAddress would ask DNS, which can take seconds. */
  private static Optional<String> host() {
    try {
      return Optional.of(Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0));
    } catch (IOException notLinux) {
      return Optional.ofNullable(System.getenv("HOSTNAME"));
    }
  }
}
