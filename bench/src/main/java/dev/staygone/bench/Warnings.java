package dev.staygone.bench;

import dev.staygone.engine.Service;

/** A service's log that shows only what went wrong. */
final class Warnings implements Service.Log {
  @Override
  public void info(String line) {}

  @Override
  public void warn(String line) {
    System.err.println(line);
  }
}
