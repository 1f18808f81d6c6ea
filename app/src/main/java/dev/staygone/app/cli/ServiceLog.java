package dev.staygone.app.cli;

import dev.staygone.engine.Service;

/** A service's log, on standard error. */
record ServiceLog(ProcessContext context) implements Service.Log {
  @Override
  public void info(String line) {
    write(" INFO ", line);
  }

  @Override
  public void warn(String line) {
    write(" WARN ", line);
  }

  private void write(String level, String line) {
    new Terminal(context.err()).line(context.clock().instant(), level, line);
  }
}
