package dev.staygone.simulator.operations;

import dev.staygone.spi.Readers;

/** A record as a reader of a store would get it. */
record Served(String text, Readers readers) {
  @Override
  public String toString() {
    return text + " for " + Person.among(readers);
  }
}
