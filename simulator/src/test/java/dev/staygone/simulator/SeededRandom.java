package dev.staygone.simulator;

import java.util.List;
import java.util.SplittableRandom;

/** The run's only source of randomness. */
public final class SeededRandom {
  private final SplittableRandom random;

  public SeededRandom(long seed) {
    random = new SplittableRandom(seed);
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Both ends are included. */
  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A fault's rate. Half the seeds go without it, so that no fault always hides another. */
  public double rate(double most) {
    return random.nextBoolean() ? 0 : most * random.nextDouble();
  }
}
