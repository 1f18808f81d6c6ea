package dev.staygone.simulator.operations;

import dev.staygone.search.Viewer;
import dev.staygone.spi.Readers;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Someone who might read a record. */
enum Person {
  ANN,
  BOB,
  /** No list of readers names this one, who so reads only what is public. */
  STRANGER;

  static Set<Person> among(Readers readers) {
    Set<Person> admitted = EnumSet.allOf(Person.class);
    admitted.removeIf(person -> !readers.admitsAny(List.of(person.name())));
    return admitted;
  }

  static Readers readers(Person... people) {
    return new Readers(Stream.of(people).map(Person::name).toList());
  }

  Viewer viewer() {
    return this == STRANGER ? Viewer.ANONYMOUS : Viewer.named(List.of(name()));
  }
}
