package dev.staygone.spi;

/**
 * One line of what {@code doctor} found. It holds no secret, ID or content.
 *
 * @param check a few words for what was tried, such as "replication rights"
 * @param nextStep empty where nothing needs doing
 */
public record DoctorFinding(String check, Grade grade, String detail, String nextStep) {
  /** With a warning, deletions still arrive in time. With a failure, they may not. */
  public enum Grade {
    OK,
    WARNING,
    FAILED
  }

  public static DoctorFinding ok(String check, String detail) {
    return new DoctorFinding(check, Grade.OK, detail, "");
  }

  public static DoctorFinding failed(String check, Problem problem) {
    return new DoctorFinding(check, Grade.FAILED, problem.reason(), problem.nextStep());
  }
}
