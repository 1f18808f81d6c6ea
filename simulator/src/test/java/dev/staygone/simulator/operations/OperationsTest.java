package dev.staygone.simulator.operations;

import dev.staygone.simulator.Seeds;
import dev.staygone.simulator.races.RaceSimulatorTest;
import org.junit.jupiter.api.Test;

/** Apart from the races, so that the two can run side by side. */
class OperationsTest {
  @Test
  void operations() {
    RaceSimulatorTest.play(Seeds.OPERATIONS);
  }
}
