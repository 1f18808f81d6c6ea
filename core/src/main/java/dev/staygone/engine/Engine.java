package dev.staygone.engine;

import dev.staygone.alert.AlertSender;
import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.Ledger;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.workspace.Workspace;

/** The wired parts of one installation. Any thread may use them, beside other processes. */
public record Engine(
    Ledger ledger,
    SourceRegistry sources,
    Delivery delivery,
    AlertSender alertSender,
    Workspace workspace) {}
