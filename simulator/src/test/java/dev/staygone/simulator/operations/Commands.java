package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.AuditReport;
import dev.staygone.deletion.tables.Halt;
import dev.staygone.erase.ErasureSelection;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.Receipt;
import dev.staygone.gate.Reason;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.operations.Operations;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.simulator.Invariant;
import dev.staygone.spi.internal.EnumNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The commands that operators run. */
final class Commands {
  private static final Operator OPERATOR = new Operator("ops", "ticket");

  private final World world;

  /** The records of each request whose receipt has not been seen complete. */
  private final Map<String, List<String>> erasing = new LinkedHashMap<>();

  private final List<SimStore> retired = new ArrayList<>();

  Commands(World world) {
    this.world = world;
  }

  private boolean run(Consumer<ProductProcess> command) {
    return world.product().attempt(() -> command.accept(world.product()));
  }

  void reconcile(Upstream source) {
    world.deliver(
        "reconcile " + source.name,
        () ->
            world.note(
                world
                    .product()
                    .operations
                    .sources()
                    .reconcile(source.name, false)
                    .sources()
                    .toString()));
    world.verdicts.checkPages();
  }

  void delete(Upstream source, String id) {
    world.happen(
        "delete " + id,
        () -> {
          source.beingDeleted = id;
          if (run(
              product -> product.operations.records().delete(source.name, id, null, OPERATOR))) {
            source.barred.add(id);
          }
          source.beingDeleted = null;
        });
    world.look();
  }

  void restore(Upstream source, String id) {
    world.deliver(
        "restore " + id,
        () -> {
          if (run(product -> product.operations.records().restore(source.name, id, OPERATOR))) {
            source.barred.remove(id);
            world.revivals.release(source, id::equals);
          }
        });
  }

  /**
   * Half of these erasures are by the record's subject. All of that subject's records must then
   * stay out, whether the product has seen them or not.
   */
  void erase(Upstream source, String id) {
    boolean bySubject = Upstream.numberOf(id) % 2 == 1;
    String subject = Upstream.subjectOf(id);
    world.happen(
        "erase " + (bySubject ? subject + " in " + source.name : id),
        () -> {
          if (world.theirs.configured && !source.erased.contains(id)) {
            world.theirs.index(id, "");
          }
          Erasures erasures = world.product().erasures;
          ErasureSelection selection =
              bySubject
                  ? erasures.bySubject(source.name, subject)
                  : erasures.byIds(source.name, List.of(id));
          List<String> chosen =
              selection.preview().matches().stream().map(ErasureSelection.Entry::id).toList();
          erasing.put(erasures.request(selection, OPERATOR), chosen);
          List<String> out = bySubject ? source.idsOf(subject) : List.of(id);
          source.barred.addAll(out);
          source.erased.addAll(out);
          erasures.resume();
        });
    checkReceipts();
    world.look();
  }

  /** Has erased records taken out of someone else's store, as a pending request advises. */
  private void fixTheirs(Upstream source) {
    if (world.theirs.rows.keySet().stream().anyMatch(source::owns)) {
      world.happen(
          "audit " + source.name + " in " + SimForeignStore.NAME + " --fix",
          () ->
              run(
                  product ->
                      product
                          .operations
                          .audits()
                          .run(source.name, SimForeignStore.NAME, OPERATOR)));
      checkReceipts();
    }
  }

  /**
   * Approves the rows that really are wrong in an adopted store that has halted, as its alert
   * advises.
   */
  private void approveAdopted(Upstream source) {
    List<String> wrong = world.adopted.wrongIds().stream().filter(source::owns).toList();
    if (!wrong.isEmpty()) {
      world.happen(
          "approve " + wrong + " in the adopted store",
          () ->
              run(
                  product ->
                      product
                          .operations
                          .audits()
                          .runApprovingIds(
                              source.name,
                              SimForeignStore.ADOPTED,
                              OPERATOR,
                              wrong,
                              finding -> {})));
    }
  }

  void checkReceipts() {
    for (String request : List.copyOf(erasing.keySet())) {
      if (world.product().erasures.receipt(request).status() == Receipt.Status.COMPLETE) {
        requireNonNull(erasing.remove(request)).forEach(world.verdicts::checkErased);
      }
    }
  }

  void forgetErasures() {
    erasing.clear();
  }

  void retire(Upstream source) {
    world.deliver(
        "retire " + source.name,
        () -> {
          if (run(product -> product.operations.sources().retire(source.name, OPERATOR))) {
            source.retired = true;
            world.losses.disturb();
          }
        });
  }

  /** Destroys a store that has left the config, and says so. */
  void retire(SimStore store) {
    world.happen(
        "retire " + store.location,
        () -> {
          Optional<String> name =
              world.product().engine.ledger().read(shared -> shared.catalog().sinks()).stream()
                  .filter(sink -> store.location.equals(sink.address()))
                  .map(SourceCatalog.SinkEntry::name)
                  .findFirst();
          if (name.isPresent()
              && run(product -> product.erasures.retire(name.get(), OPERATOR))
              && world.stores.remove(store)) {
            retired.add(store);
          }
        });
    world.look();
  }

  /**
   * Retires what a restore has brought back: the note of a store that is destroyed, and a source's
   * earlier name where nothing links it to the present one. Call it with every source in the
   * config.
   */
  void retireAgain() {
    for (RegisteredSource stray : world.product().engine.sources().departed()) {
      world.happen(
          "retire " + stray.name(),
          () -> run(product -> product.operations.sources().retire(stray.name(), OPERATOR)));
    }
    retired.forEach(this::retire);
  }

  void audit(Upstream source, SimStore store, boolean fix) {
    AtomicReference<AuditReport> report = new AtomicReference<>();
    world.happen(
        "audit " + source.name + " in " + store.name + (fix ? " --fix" : ""),
        () ->
            run(
                product ->
                    report.set(
                        product
                            .operations
                            .audits()
                            .run(source.name, store.name, fix ? OPERATOR : null))));
    AuditReport said = report.get();
    world.note(String.valueOf(said));
    if (said != null
        && said.status() == AuditReport.Status.OK
        && !said.needsPerson()
        && requireNonNull(said.managed()).pending() == 0) {
      world.verdicts.checkClean(store, source);
    }
  }

  /**
   * Approves what a careful operator would: no older export, and nothing that an operator deleted.
   */
  void review(Upstream source) {
    approveAdopted(source);
    fixTheirs(source);
    if (requireNonNull(world.product().operations.status().current().sources().get(source.name))
        .paused()) {
      world.happen(
          "resume " + source.name,
          () -> world.product().operations.sources().resume(source.name, OPERATOR));
      world.work();
    }
    if (!source.isPulled()) {
      world.sources.sendAll(source);
    }
    List<ReviewItem> items =
        world
            .product()
            .operations
            .review()
            .list(new ReviewFilter(source.name, null, null, null, null), null)
            .toList();
    List<String> keys =
        items.stream()
            .filter(item -> isToApprove(source, item))
            .map(item -> item.key().toString())
            .toList();
    if (!keys.isEmpty()) {
      world.losses.approve();
      world.deliver(
          "approve " + keys,
          () -> run(product -> product.operations.review().decide(true, keys, OPERATOR)));
    }
  }

  private boolean isToApprove(Upstream source, ReviewItem item) {
    if (item.kind() == ReviewKey.Kind.HALT) {
      // An approval may waive the canaries, and the operator is then responsible for a wrong probe.
      return !source.origin.blind && !item.reason().equals(EnumNames.of(Halt.Trigger.OLDER_EXPORT));
    }
    String id = item.id();
    if (item.kind() != ReviewKey.Kind.HOLD || id == null || source.barred.contains(id)) {
      return false;
    }
    if (!source.isPulled()) {
      // The writer has just sent everything, so such a hold has what is due.
      return item.reason().equals(EnumNames.of(Reason.CONFLICT)) && source.due(id).isPresent();
    }
    if (!source.toldGone.contains(id) && !world.machine.isForgotten(id)) {
      throw Invariant.LOST.violated(
          id + " is held as a record that came back, and it never was deleted");
    }
    return true;
  }

  void report() {
    Operations operations = world.product().operations;
    world.happen(
        "report",
        () ->
            world.verdicts.checkReport(
                operations.status().report(null, Instant.EPOCH, operations.now())));
  }
}
