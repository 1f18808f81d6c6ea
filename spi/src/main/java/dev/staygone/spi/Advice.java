package dev.staygone.spi;

/** A {@link Problem} as a report shows it. */
public record Advice(String cause, String nextStep) {
  public static Advice of(Problem problem) {
    return new Advice(problem.reason(), problem.nextStep());
  }
}
