package dev.staygone.window;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.ConfigHistory;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.registry.RegisteredSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The age of a source's proof over a period, rebuilt from the logs of passes and deliveries. So it
 * also covers times when no process was running.
 */
final class ProofTimeline {
  private final List<Period> periods = new ArrayList<>();
  private final Instant from;
  private final Instant to;
  private final List<Span> spans = new ArrayList<>();

  /**
   * From start to end, the source was proven no later than {@code since}. The causes depend on the
   * limit.
   */
  private record Span(
      Instant since,
      Instant start,
      Instant end,
      Duration limit,
      Function<Duration, Set<BreachCause>> causes) {}

  /** A time in which one window was published. */
  private record Period(Instant start, Instant end, Duration limit, boolean rotates) {}

  ProofTimeline(
      RegisteredSource source, ReadTransaction tx, Delivery delivery, Instant from, Instant to) {
    this.from = from;
    this.to = to;
    readPeriods(source, tx.configHistory().all());
    if (tx.isPulled()) {
      addProofs(tx, false);
      addProofs(tx, true);
    }
    tx.proofDelays()
        .during(from, to)
        .forEach(delay -> addWait(delay.since(), delay.ended(), delay.cause()));
    ProofLimit.of(source, tx, delivery).forEach(bound -> addWait(bound.asOf(), to, bound.cause()));
    AdoptedProofLimits.of(source, tx).forEach(bound -> addWait(bound.asOf(), to, bound.cause()));
    tx.proofDelays().during(from, to).stream()
        .filter(delay -> delay.cause() == BreachCause.CLOCK_STEP)
        .forEach(step -> spans.replaceAll(span -> agedBy(step, span)));
  }

  /**
   * Adds a backward clock step to the age of the span that was current then, since what happened in
   * the lost time is unknown.
   */
  private static Span agedBy(ProofDelays.Delay step, Span span) {
    if (span.since().isAfter(step.ended())
        || span.end().isBefore(step.ended())
        || span.since().equals(step.since())) {
      return span;
    }
    Function<Duration, Set<BreachCause>> causes =
        limit -> {
          Set<BreachCause> all = EnumSet.of(BreachCause.CLOCK_STEP);
          all.addAll(span.causes().apply(limit));
          return all;
        };
    return new Span(
        span.since().minus(Duration.between(step.since(), step.ended())),
        span.start(),
        span.end(),
        span.limit(),
        causes);
  }

  /** The first recorded window also applies to the time before it. */
  private void readPeriods(RegisteredSource source, List<ConfigHistory.Entry> log) {
    periods.add(
        new Period(
            Instant.EPOCH,
            log.isEmpty() ? to : log.get(0).since(),
            log.stream()
                .findFirst()
                .map(ConfigHistory.Entry::window)
                .orElse(source.window().limit()),
            false));
    for (int i = 0; i < log.size(); i++) {
      ConfigHistory.Entry entry = log.get(i);
      Duration window = entry.window();
      if (window != null) {
        periods.add(
            new Period(
                entry.since(),
                i + 1 < log.size() ? log.get(i + 1).since() : to,
                window,
                entry.rotates()));
      }
    }
  }

  private void addWait(Instant since, Instant ended, BreachCause cause) {
    add(since, since, ended, false, limit -> Set.of(cause));
  }

  private void addProofs(ReadTransaction tx, boolean rotation) {
    Instant added =
        periods.stream()
            .filter(period -> rotation && period.rotates())
            .map(Period::start)
            .findFirst()
            .orElse(tx.state().addedAt());
    PassLog.Entry proof =
        Stream.concat(
                PassLog.in(tx).proofAt(rotation, from).stream(),
                rotation ? Stream.empty() : PassLog.in(tx).feedProofAt(from).stream())
            .max(Comparator.comparing(entry -> requireNonNull(entry.proves())))
            .orElse(null);
    List<PassLog.Entry> log =
        PassLog.in(tx).since(proof == null ? added : proof.ended()).stream()
            .filter(entry -> (entry.ending() == PassLog.Ending.ROTATION) == rotation)
            .toList();
    int first = log.indexOf(proof) + 1;
    for (int next = first; next <= log.size(); next++) {
      PassLog.Entry entry = next < log.size() ? log.get(next) : null;
      if (entry == null || (entry.delivered() != null && !addsNothing(entry, proof))) {
        PassLog.Entry current = proof;
        Instant since = current == null ? added : requireNonNull(current.proves());
        Instant end = entry == null ? to : requireNonNull(entry.delivered());
        List<PassLog.Entry> attempts = log.subList(first, Math.min(next + 1, log.size()));
        add(
            since,
            current == null ? added : requireNonNull(current.delivered()),
            end,
            rotation,
            limit ->
                rotation
                    ? Set.of(BreachCause.LATE_ROTATION)
                    : causes(current, attempts, since.plus(limit), limit));
        proof = entry;
        first = next + 1;
      }
    }
  }

  /** Whether a backstop pass, or a withdrawn read, proves less than is proven already. */
  private static boolean addsNothing(PassLog.Entry entry, PassLog.@Nullable Entry current) {
    return current != null
        && (current.ending() == PassLog.Ending.FEED || entry.isWithdrawn())
        && requireNonNull(entry.proves()).isBefore(requireNonNull(current.proves()));
  }

  /**
   * Derives a breach's causes from the current proof, and from the passes that tried to replace it.
   */
  private Set<BreachCause> causes(
      PassLog.@Nullable Entry current,
      List<PassLog.Entry> attempts,
      Instant deadline,
      Duration limit) {
    Set<BreachCause> causes = EnumSet.noneOf(BreachCause.class);
    // A whole-source pass whose proof is older than its own start has read an old export.
    if (Stream.concat(Stream.ofNullable(current), attempts.stream())
        .anyMatch(
            pass ->
                pass.figures().whole()
                    && pass.proves() != null
                    && pass.proves().plus(limit).isBefore(pass.started()))) {
      causes.add(BreachCause.OLD_EXPORT);
    }
    if (Stream.concat(Stream.ofNullable(current), attempts.stream())
        .anyMatch(PassLog.Entry::isWithdrawn)) {
      causes.add(BreachCause.MISSED_BY_FEED);
    }
    if (current != null
        && current.ending() == PassLog.Ending.APPROVED
        && current.ended().isAfter(deadline)) {
      causes.add(BreachCause.HALT);
    }
    for (PassLog.Entry pass : attempts) {
      if (pass.ending() == PassLog.Ending.HALTED || pass.ending() == PassLog.Ending.APPROVED) {
        causes.add(BreachCause.HALT);
      } else if (pass.ending() == PassLog.Ending.INCOMPLETE) {
        causes.add(BreachCause.INCOMPLETE_PASS);
      } else if (pass.ended().isBefore(deadline)
          && pass.proves() != null
          && requireNonNullElse(pass.delivered(), to).isAfter(deadline)) {
        causes.add(BreachCause.UNDELIVERED);
      } else if (pass.started().isBefore(deadline) && pass.ended().isAfter(deadline)) {
        causes.add(BreachCause.SLOW_PASS);
      }
    }
    return causes;
  }

  /**
   * Splits a span wherever the window changed, since each part is judged by the window of its own
   * time.
   */
  private void add(
      Instant since,
      Instant start,
      Instant end,
      boolean rotation,
      Function<Duration, Set<BreachCause>> causes) {
    for (Period period : periods) {
      Instant first = Collections.max(List.of(start, from, period.start()));
      Instant last = Collections.min(List.of(end, to, period.end()));
      if (first.isBefore(last) && (period.rotates() || !rotation)) {
        spans.add(new Span(since, first, last, period.limit(), causes));
      }
    }
  }

  Duration greatestAge() {
    return spans.stream()
        .map(span -> Duration.between(span.since(), span.end()))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  /** Spans that touch are one breach. */
  List<WindowReport.Breach> breaches() {
    List<Span> over =
        spans.stream()
            .map(
                span ->
                    new Span(
                        span.since(),
                        Collections.max(List.of(span.start(), span.since().plus(span.limit()))),
                        span.end(),
                        span.limit(),
                        span.causes()))
            .filter(span -> span.start().isBefore(span.end()))
            .sorted(Comparator.comparing(Span::start))
            .toList();
    List<WindowReport.Breach> breaches = new ArrayList<>();
    for (int i = 0; i < over.size(); ) {
      Instant start = over.get(i).start();
      Instant end = start;
      Set<BreachCause> causes = EnumSet.noneOf(BreachCause.class);
      for (; i < over.size() && !over.get(i).start().isAfter(end); i++) {
        end = Collections.max(List.of(end, over.get(i).end()));
        causes.addAll(over.get(i).causes().apply(over.get(i).limit()));
      }
      breaches.add(
          new WindowReport.Breach(
              start,
              end,
              Duration.between(start, end),
              end.equals(to),
              causes.isEmpty() ? List.of(BreachCause.NO_PASS) : List.copyOf(causes)));
    }
    return breaches;
  }
}
