package dev.staygone.app.console;

import dev.staygone.spi.Advice;

/** A page that only says why something was not done, and where to go. */
public record Notice(String title, Advice advice, Link next) {
  static final Link HOME = new Link("/", "Go to the overview");

  static Reply view(int status, String title, Advice advice, Link next) {
    return new Reply.View(status, "notice", "", new Notice(title, advice, next));
  }
}
