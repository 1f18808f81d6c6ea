package dev.staygone.doctor;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Finding;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Pager;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.sync.Pull;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers the findings about one installation, which need not exist yet. */
public final class Doctor {
  private static final String STORE = "store";

  private final @Nullable Ledger ledger;
  private final @Nullable Problem ledgerFailure;
  private final Map<String, List<Finding>> sources = new LinkedHashMap<>();
  private final Map<String, List<Finding>> sinks = new LinkedHashMap<>();
  private final Map<String, List<Finding>> pagers = new LinkedHashMap<>();

  /** Both are null where there is no ledger yet. */
  public Doctor(@Nullable Ledger ledger, @Nullable Problem ledgerFailure) {
    this.ledger = ledger;
    this.ledgerFailure = ledgerFailure;
  }

  public void pulled(String name, Pull pull) {
    SourceLedger known =
        ledger == null
            ? null
            : ledger.sources().stream()
                .filter(source -> source.name().equals(name))
                .findFirst()
                .orElse(null);
    sources.put(name, new SourceCheckup(pull, known).run());
  }

  public void pushed(String name) {
    sources.put(
        name,
        List.of(
            Finding.ok(
                "writers",
                "It is pushed, so it has nothing to ask, and sees only the deletions that writers send.")));
  }

  public void sink(String name, Sink sink) {
    Checks checks = new Checks();
    checks.check(
        STORE,
        () ->
            sink.ownership()
                .map(this::examine)
                .orElse(
                    new Finding(
                        STORE,
                        Finding.Grade.WARNING,
                        "This kind of sink cannot be checked without a write.",
                        "Run: staygone sync")));
    sinks.put(name, checks.findings());
  }

  private Finding examine(Sink.Ownership ownership) {
    Optional<String> owner = ownership.ledgerId();
    if (owner.isEmpty()) {
      return Finding.ok(STORE, "It is missing or empty, and the next sync fills it.");
    }
    if (ledgerFailure != null) {
      return Finding.ok(STORE, "It can be read. Whose it is cannot be told without the ledger.");
    }
    return ledger != null && ledger.id().equals(owner.get())
        ? Finding.ok(STORE, "It can be read, and belongs to this ledger.")
        : new Finding(
            STORE,
            Finding.Grade.FAILED,
            "It belongs to another ledger.",
            "Check data_dir and ledger in the config, or give the sink a new store.");
  }

  public void foreign(String name, ForeignStore store) {
    Checks checks = new Checks();
    checks.attempt(
        STORE,
        () -> {
          Checks.untilEnough(
              () ->
                  store.scan(
                      id -> {
                        throw new Checks.Enough();
                      }));
          return "It can be read for an audit.";
        });
    sinks.put(name, checks.findings());
  }

  public void pager(String name, Pager pager) {
    Checks checks = new Checks();
    checks.checkAll("connection", pager::examine);
    pagers.put(name, checks.findings());
  }

  public Checkup report() {
    List<Finding> installation = new ArrayList<>();
    installation.add(
        ledgerFailure != null
            ? Finding.failed("ledger", ledgerFailure)
            : Finding.ok(
                "ledger",
                ledger == null
                    ? "There is none yet, and the first sync creates it."
                    : "It opens with this hash key."));
    if (pagers.isEmpty()) {
      installation.add(
          new Finding(
              "pagers",
              Finding.Grade.WARNING,
              "None is set, so no one hears of a halt or a breach.",
              "Add one under alerts."));
    }
    return Checkup.of(installation, sources, sinks, pagers);
  }
}
