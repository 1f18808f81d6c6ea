package dev.staygone.window;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The age of a source's proof over a period, rebuilt from what passes and deliveries recorded. So
 * it also covers times when nothing was running to notice.
 */
final class Timeline {
  private final Duration limit;
  private final Instant from;
  private final Instant to;
  private final List<Span> spans = new ArrayList<>();

  /** From start to end, the source was proven no later than {@code since}. */
  private record Span(
      Instant since, Instant start, Instant end, Supplier<Set<BreachCause>> causes) {}

  Timeline(Mirror mirror, Tables tables, Delivery delivery, Instant from, Instant to) {
    this.limit = mirror.window().limit();
    this.from = from;
    this.to = to;
    if (mirror instanceof Mirror.Pulled pulled) {
      addProofs(mirror, tables, false);
      if (pulled.pull().probeEvery() != null) {
        addProofs(mirror, tables, true);
      }
    } else {
      tables
          .waits()
          .during(from, to)
          .forEach(
              wait ->
                  addWait(
                      wait.since(),
                      wait.ended(),
                      wait.sink() == null ? BreachCause.HELD_DELETION : BreachCause.UNDELIVERED));
      tables
          .holds()
          .oldestDeletion()
          .ifPresent(since -> addWait(since, to, BreachCause.HELD_DELETION));
      delivery
          .waiting(tables)
          .values()
          .forEach(since -> addWait(since, to, BreachCause.UNDELIVERED));
    }
  }

  private void addWait(Instant since, Instant ended, BreachCause cause) {
    add(since, since, ended, () -> Set.of(cause));
  }

  private void addProofs(Mirror mirror, Tables tables, boolean rotation) {
    Instant added = mirror.ledger().addedAt();
    PassLog.Entry proof =
        Stream.concat(
                tables.passLog().proofAt(rotation, from).stream(),
                rotation ? Stream.empty() : tables.passLog().feedProofAt(from).stream())
            .max(Comparator.comparing(entry -> requireNonNull(entry.proves())))
            .orElse(null);
    List<PassLog.Entry> log =
        tables.passLog().since(proof == null ? added : proof.ended()).stream()
            .filter(entry -> (entry.ending() == PassLog.Ending.ROTATION) == rotation)
            .toList();
    int first = log.indexOf(proof) + 1;
    for (int next = first; next <= log.size(); next++) {
      PassLog.Entry entry = next < log.size() ? log.get(next) : null;
      if (entry == null || (entry.delivered() != null && !addsNothing(entry, proof))) {
        PassLog.Entry standing = proof;
        Instant since = standing == null ? added : requireNonNull(standing.proves());
        Instant end = entry == null ? to : requireNonNull(entry.delivered());
        List<PassLog.Entry> attempts = log.subList(first, Math.min(next + 1, log.size()));
        add(
            since,
            standing == null ? added : requireNonNull(standing.delivered()),
            end,
            () ->
                rotation
                    ? Set.of(BreachCause.LATE_ROTATION)
                    : causes(standing, attempts, since.plus(limit)));
        proof = entry;
        first = next + 1;
      }
    }
  }

  /** Whether a backstop pass, or a withdrawn read, proves less than is proven already. */
  private static boolean addsNothing(PassLog.Entry entry, PassLog.@Nullable Entry standing) {
    return standing != null
        && (standing.ending() == PassLog.Ending.FEED || entry.isWithdrawn())
        && requireNonNull(entry.proves()).isBefore(requireNonNull(standing.proves()));
  }

  /** Reads the causes from the standing proof, and from the passes that tried to replace it. */
  private Set<BreachCause> causes(
      PassLog.@Nullable Entry standing, List<PassLog.Entry> attempts, Instant deadline) {
    Set<BreachCause> causes = EnumSet.noneOf(BreachCause.class);
    // A pass over everything that proves less than its own start has read an export.
    if (Stream.concat(Stream.ofNullable(standing), attempts.stream())
        .anyMatch(
            pass ->
                pass.figures().whole()
                    && pass.proves() != null
                    && pass.proves().plus(limit).isBefore(pass.started()))) {
      causes.add(BreachCause.OLD_EXPORT);
    }
    if (Stream.concat(Stream.ofNullable(standing), attempts.stream())
        .anyMatch(PassLog.Entry::isWithdrawn)) {
      causes.add(BreachCause.MISSED_BY_FEED);
    }
    if (standing != null
        && standing.ending() == PassLog.Ending.APPROVED
        && standing.ended().isAfter(deadline)) {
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

  private void add(Instant since, Instant start, Instant end, Supplier<Set<BreachCause>> causes) {
    if (start.isBefore(to) && end.isAfter(from)) {
      spans.add(
          new Span(
              since,
              Collections.max(List.of(start, from)),
              Collections.min(List.of(end, to)),
              causes));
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
                        Collections.max(List.of(span.start(), span.since().plus(limit))),
                        span.end(),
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
        causes.addAll(over.get(i).causes().get());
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
