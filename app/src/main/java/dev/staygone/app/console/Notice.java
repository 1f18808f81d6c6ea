package dev.staygone.app.console;

import dev.staygone.spi.Advice;

/** A page that only says why something was not done, and where to go. */
public record Notice(String title, Advice advice, Link next) {
  static final Link HOME = new Link("/", "Go to the overview");

  static ConsoleResponse view(int status, String title, Advice advice, Link next) {
    return new ConsoleResponse.View(status, "notice", "", new Notice(title, advice, next));
  }
}
