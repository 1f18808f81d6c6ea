package dev.staygone.testkit.sim;

import dev.staygone.testkit.sim.operations.Operations;
import java.util.function.Consumer;

/** The two kinds of run, and how many of each CI plays. */
public enum Seeds {
  RACES(Simulator.class, 150),
  OPERATIONS(Operations.class, 200);

  public final Class<?> player;
  public final int inCi;

  Seeds(Class<?> player, int inCi) {
    this.player = player;
    this.inCi = inCi;
  }

  public void run(long seed, Consumer<String> trace) {
    switch (this) {
      case RACES -> Simulator.run(seed, trace);
      case OPERATIONS -> Operations.run(seed, trace);
    }
  }
}
