package dev.staygone.sync;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Paged;
import dev.staygone.ledger.PulledGate;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Reply;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Tally;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Asks a pulled source about records. It draws a number before each question, and asks again when
 * the gate finds the answer too old.
 */
public final class Asker {
  /** How often one record is asked about in a row before it is left for the next run. */
  public static final int ROUNDS = 8;

  /** The actor that asks about what a feed has named. */
  public static final String FEED = "feed";

  private static final int COMMIT_ROWS = 10_000;
  private static final int COMMIT_BYTES = 8 << 20;
  private static final int MOST_UNKNOWN_IN_A_ROW = 1000;

  private final Run run;
  private final SourceLedger ledger;
  private final String actor;
  private final PulledGate.Trust trust;
  private final List<Reply> waiting = new ArrayList<>();
  private final List<Question> tooOld = new ArrayList<>();
  private long waitingBytes;
  private int unknownInARow;
  private long unfetchable;

  /** The actor is what a record's history will name. */
  public Asker(Run run, String actor) {
    this(run, actor, false);
  }

  /** For questions about records that a listing has just named, and that should so exist. */
  Asker(Run run, String actor, boolean listed) {
    this.run = run;
    this.ledger = run.ledger();
    this.actor = actor;
    this.trust =
        new PulledGate.Trust(
            run.pull().trustsRecreation(),
            run.source().traits().orderedVersions(),
            listed,
            run.source().traits().expectsReaders());
  }

  /** Drops the questions that the ledger can answer. See {@link PulledGate#sift}. */
  public List<Question> sift(List<Question> questions, boolean listed) {
    return questions.isEmpty()
        ? questions
        : throughGate((tx, gate) -> gate.sift(questions, listed));
  }

  /** Asks until each answer is in the ledger, or its question is queued there. */
  public void ask(List<Question> questions) {
    List<Question> open = questions;
    for (int round = 0; round < ROUNDS && !open.isEmpty(); round++) {
      fetch(open, this::admit);
      open = finish();
    }
    giveUpOn(open);
  }

  /** Asks once about each. The replies have not been through the gate. */
  public void fetch(List<Question> questions, Consumer<Reply> replies) {
    int size = run.source().traits().batchSize();
    for (int from = 0; from < questions.size(); from += size) {
      long number = ledger.write(Transaction::draw);
      look(
          run.source(),
          questions.subList(from, Math.min(questions.size(), from + size)),
          this::admitExport,
          (question, answer) -> {
            unknownInARow = answer instanceof Answer.Unknown ? unknownInARow + 1 : 0;
            replies.accept(Reply.of(ledger, question, number, answer));
          });
      if (unknownInARow >= MOST_UNKNOWN_IN_A_ROW) {
        commit();
        throw Problem.failed(
            "Source '%s' gave no usable answer about %d records in a row."
                .formatted(ledger.name(), unknownInARow),
            "Check that it is up and that its credentials work, then run again.");
      }
    }
  }

  void admitExport(Instant time) {
    ledger.update(tx -> tx.exports().admit(tx, time.truncatedTo(ChronoUnit.MILLIS)));
  }

  /** Asks with no number drawn, so the answers are evidence and can change nothing. */
  public static void look(
      Source source, List<Question> questions, BiConsumer<Question, Answer> answers) {
    look(source, questions, time -> {}, answers);
  }

  /** The same, and it passes on the time of each export that answers. */
  public static void look(
      Source source,
      List<Question> questions,
      Consumer<Instant> asOf,
      BiConsumer<Question, Answer> answers) {
    int size = source.traits().batchSize();
    for (int from = 0; from < questions.size(); from += size) {
      Map<String, Question> open = new LinkedHashMap<>();
      questions
          .subList(from, Math.min(questions.size(), from + size))
          .forEach(question -> open.put(question.id(), question));
      source.fetch(
          List.copyOf(open.keySet()),
          asOf,
          (id, answer) -> answers.accept(requireNonNull(open.remove(id)), answer));
      open.values().forEach(question -> answers.accept(question, new Answer.Unknown("no answer")));
    }
  }

  /** Takes a reply through the gate, with others and by {@link #finish} at the latest. */
  public void admit(Reply reply) {
    waiting.add(reply);
    if (reply.said() instanceof Reply.Present present) {
      waitingBytes += present.picture().body().length;
    }
    if (waiting.size() >= COMMIT_ROWS || waitingBytes >= COMMIT_BYTES) {
      commit();
    }
  }

  /** Commits what is waiting, and returns the questions whose answers were too old. */
  public List<Question> finish() {
    commit();
    List<Question> again = List.copyOf(tooOld);
    tooOld.clear();
    return again;
  }

  /** Queues questions whose answers are overtaken each time. */
  public void giveUpOn(List<Question> questions) {
    for (Question question : questions) {
      admit(new Reply(question, 0, new Reply.Unknown("other jobs keep overtaking its answer")));
    }
    commit();
  }

  /** Asks about the writes that a pause kept out, once it is over. */
  public void askSkipped() {
    if (ledger.read(Tables::state).pause().isEmpty()) {
      askQueued(Questions.Why.PAUSED, Long.MAX_VALUE);
    }
  }

  /** Asks again about what was queued before this number was drawn. */
  public void askQueued(Questions.Why why, long before) {
    for (List<Questions.Open> page :
        Paged.<Questions.Open, Hash>pages(
            Hash.ZERO,
            after -> ledger.read(tables -> tables.questions().page(why, after, Paged.SIZE)),
            open -> open.question().key())) {
      ask(
          page.stream()
              .filter(open -> open.number() < before)
              .map(Questions.Open::question)
              .toList());
    }
  }

  /**
   * Deletes records that canaries have vouched for, in the transaction that charges the allowance.
   *
   * @param free those that do not count against it
   * @return the questions whose answers were too old, or nothing if the allowance does not cover
   *     them all
   */
  public Optional<List<Question>> delete(List<Reply> absent, Predicate<Hash> free) {
    if (absent.isEmpty()) {
      return Optional.of(List.of());
    }
    List<Hash> keys =
        absent.stream().map(reply -> reply.question().key()).filter(free.negate()).toList();
    return throughGate(
        (tx, gate) -> {
          long charged = gate.countLive(keys);
          if (charged > run.pull().allowanceLeft(tx, tx.now())) {
            return Optional.empty();
          }
          List<Question> again = admit(tx, gate, absent.stream().map(Reply::confirmed).toList());
          charged -= gate.countLive(keys);
          if (charged > 0) {
            tx.allowance().spend(tx, charged, run.pull().allowancePeriod());
          }
          return Optional.of(again);
        });
  }

  /** See {@link PulledGate#unfetchable}. */
  long unfetchable() {
    return unfetchable;
  }

  private void commit() {
    if (!waiting.isEmpty()) {
      tooOld.addAll(throughGate((tx, gate) -> admit(tx, gate, waiting)));
      waiting.clear();
      waitingBytes = 0;
    }
  }

  private List<Question> admit(Transaction tx, PulledGate gate, List<Reply> replies) {
    if (actor.equals(FEED)) {
      tx.unreported().report(replies);
    } else if (run.pull().feeding() != null) {
      tx.unreported().note(tx, replies);
    }
    List<Question> again = gate.admit(replies, trust);
    unfetchable += gate.unfetchable();
    return again;
  }

  /** Counts only what was committed. */
  private <T> T throughGate(BiFunction<Transaction, PulledGate, T> step) {
    Tally tally = new Tally();
    T left =
        ledger.write(
            tx -> {
              PulledGate gate = tx.pulledGate(actor);
              T result = step.apply(tx, gate);
              tally.add(gate.tally());
              return result;
            });
    run.tally().add(tally);
    return left;
  }
}
