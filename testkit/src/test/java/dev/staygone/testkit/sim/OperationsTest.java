package dev.staygone.testkit.sim;

import org.junit.jupiter.api.Test;

/** Apart from the races, so that the two can run side by side. */
class OperationsTest {
  @Test
  void operations() {
    SimulatorTest.play(Seeds.OPERATIONS);
  }
}
