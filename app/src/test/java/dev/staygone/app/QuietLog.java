package dev.staygone.app;

import dev.staygone.engine.Service;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps a service's warnings for a test to read. */
public final class QuietLog implements Service.Log {
  public final List<String> warnings = new CopyOnWriteArrayList<>();

  @Override
  public void info(String line) {}

  @Override
  public void warn(String line) {
    warnings.add(line);
  }
}
