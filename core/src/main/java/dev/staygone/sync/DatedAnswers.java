package dev.staygone.sync;

import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Source;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Passes a source's answers to one callback, and the time of an export to another. */
public record DatedAnswers(Consumer<Instant> times, BiConsumer<String, FetchAnswer> answers)
    implements Source.Answers {
  @Override
  public void asOf(Instant time) {
    times.accept(time);
  }

  @Override
  public void accept(String id, FetchAnswer answer) {
    answers.accept(id, answer);
  }
}
