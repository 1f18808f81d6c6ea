package dev.staygone.reconcile;

import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Question;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Source;
import dev.staygone.sync.Asker;
import dev.staygone.sync.QuestionSpill;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What probes say about some records. It changes nothing. */
record Evidence(Map<Hash, Halt.Probed> answers) {
  private static final int SAMPLE = 50;

  /** Keys are hashes, so the first in key order are a fair sample. */
  static Evidence sample(Source source, QuestionSpill candidates) {
    Iterator<List<Question>> pages = candidates.pages(SAMPLE).iterator();
    return of(source, pages.hasNext() ? pages.next() : List.of());
  }

  static Evidence of(Source source, List<Question> questions) {
    Map<Hash, Halt.Probed> answers = new HashMap<>();
    Asker.look(
        source, questions, (question, answer) -> answers.put(question.key(), probed(answer)));
    return new Evidence(answers);
  }

  private static Halt.Probed probed(Answer answer) {
    if (answer instanceof Answer.Present) {
      return Halt.Probed.PRESENT;
    }
    return answer instanceof Answer.Unknown ? Halt.Probed.UNKNOWN : Halt.Probed.GONE;
  }

  Halt.Sample counts() {
    return new Halt.Sample(
        count(Halt.Probed.PRESENT), count(Halt.Probed.GONE), count(Halt.Probed.UNKNOWN));
  }

  private int count(Halt.Probed probed) {
    return Collections.frequency(answers.values(), probed);
  }
}
