package dev.staygone.app;

import static java.util.Objects.requireNonNullElse;

/** The version of this build. */
public final class Version {
  private Version() {}

  public static String text() {
    return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
  }
}
