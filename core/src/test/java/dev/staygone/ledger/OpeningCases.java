package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.fixtures.TestLedger;
import dev.staygone.spi.Problem;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What makes a ledger refuse to open. */
abstract class OpeningCases {
  private final Function<Path, TestLedger> places;

  OpeningCases(Function<Path, TestLedger> places) {
    this.places = places;
  }

  private static String idOf(TestLedger place) {
    try (Ledger ledger = SharedLedger.open(place, Clock.systemUTC())) {
      return ledger.id();
    }
  }

  private static void assertRefused(TestLedger place, String because) {
    Problem problem = catchThrowableOfType(Problem.class, () -> idOf(place));
    assertThat(problem).hasMessageContaining(because);
    assertThat(problem.isBadInput()).isTrue();
  }

  @Test
  void manyFirstOpeningsMakeOneLedger(@TempDir Path folder) {
    try (TestLedger place = places.apply(folder)) {
      Set<String> ids = ConcurrentHashMap.newKeySet();

      new Workspace(folder, 4, Progress.NONE)
          .inParallel(List.of(1, 2, 3, 4), unused -> ids.add(idOf(place)));

      assertThat(ids).containsExactly(idOf(place));
    }
  }

  @Test
  void aLedgerFromANewerVersionIsRefused(@TempDir Path folder) {
    try (TestLedger place = places.apply(folder)) {
      idOf(place);
      place.execute("update staygone_schema set version = '1000' where version = '1'");

      assertRefused(place, "schema version 1000");
    }
  }

  @Test
  void aMissingOrDifferentHashKeyIsRefused(@TempDir Path folder) throws IOException {
    try (TestLedger place = places.apply(folder)) {
      String id = idOf(place);
      String key = Files.readString(place.keyFile());

      Files.delete(place.keyFile());
      assertRefused(place, "is missing");
      assertThat(place.keyFile()).doesNotExist();
      Files.writeString(place.keyFile(), "0".repeat(64));
      assertRefused(place, "belongs to another ledger");
      Files.writeString(place.keyFile(), "");
      assertRefused(place, "cannot be read");

      Files.writeString(place.keyFile(), key);
      assertThat(idOf(place)).isEqualTo(id);
    }
  }

  @Test
  void aSourceKeepsItsKindOfGeneration(@TempDir Path folder) {
    try (TestLedger place = places.apply(folder);
        Ledger ledger = SharedLedger.open(place, Clock.systemUTC())) {
      ledger.source("shop", false, SourcePolicy.DEFAULT);

      assertThatThrownBy(() -> ledger.source("shop", true, SourcePolicy.DEFAULT))
          .hasMessageContaining("is pushed in the ledger");
    }
  }
}
