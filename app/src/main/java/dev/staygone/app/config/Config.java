package dev.staygone.app.config;

import static java.util.Objects.requireNonNull;

import dev.staygone.alert.Pager;
import dev.staygone.app.pagers.HeartbeatPing;
import dev.staygone.app.pagers.LinkingPager;
import dev.staygone.app.pagers.Pagers;
import dev.staygone.audit.ForeignSink;
import dev.staygone.content.embed.Embedders;
import dev.staygone.engine.Service;
import dev.staygone.processing.Embedder;
import dev.staygone.registry.SourceConfig;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.SharedRateLimit;
import dev.staygone.spi.Sink;
import dev.staygone.storage.journal.JournalStorage;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole config, checked. Reading one contacts nothing and changes nothing. */
public record Config(
    Path dataDir,
    LedgerLocation ledger,
    @Nullable WorkerConfig fleet,
    Path hashKeyFile,
    Map<String, SourceConfig> sources,
    Map<String, Sink> sinks,
    Map<String, ForeignSink> foreignSinks,
    Duration auditEvery,
    @Nullable Embedder embedder,
    Erasure erasure,
    Alerting alerting,
    List<Token> tokens) {
  private static final Duration REPEAT_PAGES_EVERY = Duration.ofMinutes(15);
  private static final Duration SHORTEST_REPEAT = Duration.ofSeconds(5);

  /** What erasure and recovery need. The fields are by source. */
  public record Erasure(
      Duration window, Path signingKeyFile, Path journalDir, @Nullable Duration backupLifetime) {}

  /** How people and monitors are reached. */
  public record Alerting(
      Map<String, Pager> pagers,
      Duration repeatEvery,
      Service.@Nullable Heartbeat heartbeat,
      @Nullable URI consoleUrl) {}

  public static Config read(Path file, Map<String, String> environment, Clock clock) {
    Settings top =
        YamlFile.read(file, environment)
            .allowOnly(
                "data_dir",
                "ledger",
                "engine",
                "hash_key_file",
                "signing_key_file",
                "journal_dir",
                "deletion_window",
                "response_time",
                "erasure_window",
                "backup_lifetime",
                "sources",
                "sinks",
                "audit_every",
                "embeddings",
                "alerts",
                "repeat_pages_every",
                "heartbeat",
                "console_url",
                "tokens");
    Path base = requireNonNull(file.toAbsolutePath().getParent());
    Path dataDir = top.path("data_dir").orElse(base.resolve(".staygone").normalize());
    Embedder embedder =
        Embedders.open(top.sectionOrEmpty("embeddings"), dataDir, clock).orElse(null);
    WorkerConfig config = WorkerConfig.read(top).orElse(null);
    ConnectorContext context =
        new ConnectorContext(
            dataDir,
            clock,
            embedder == null ? null : embedder.space(),
            config == null ? SharedRateLimit.UNSHARED : config.turns());

    SourceSections sourceSections = new SourceSections(top, context);
    Map<String, SourceConfig> sources =
        Sections.each(top.sectionOrEmpty("sources"), (name, entry) -> sourceSections.read(entry));
    if (sources.isEmpty()) {
      throw top.missing("sources", "{docs: {type: folder, path: ./docs}}");
    }
    SinkSections sinks =
        SinkSections.read(
            top.section("sinks")
                .orElse(Settings.of("sinks", Map.of("index", Map.of("type", "lucene")), base)),
            context);
    LedgerLocation ledger = LedgerLocation.read(top, dataDir, base);
    return new Config(
        dataDir,
        config == null ? ledger : config.admit(top, ledger, sources, sinks.managed()),
        config,
        top.path("hash_key_file").orElse(dataDir.resolve("hash.key")),
        sources,
        sinks.managed(),
        sinks.foreign(),
        Sections.positive(top, "audit_every").orElse(Duration.ofHours(24)),
        embedder,
        erasure(top, dataDir),
        alerting(top, clock),
        Token.readAll(top.sectionOrEmpty("tokens"), sources.keySet()));
  }

  public JournalStorage openJournal() {
    return fleet == null
        ? JournalStorage.inFolder(erasure.journalDir())
        : JournalStorage.inPostgres(fleet.journalUrl(), fleet.cluster().lease());
  }

  private static Erasure erasure(Settings top, Path dataDir) {
    return new Erasure(
        Sections.positive(top, "erasure_window").orElse(SourceRegistry.ERASURE_WINDOW),
        top.path("signing_key_file").orElse(dataDir.resolve("signing.key")),
        top.path("journal_dir").orElse(dataDir.resolve("journal")),
        Sections.positive(top, "backup_lifetime").orElse(null));
  }

  private static Alerting alerting(Settings top, Clock clock) {
    // A short window must not end before its page is repeated, or its heartbeat missed.
    Duration quarter = SourceSections.deletionWindow(top).dividedBy(4);
    Duration repeat =
        Collections.min(
            List.of(REPEAT_PAGES_EVERY, Collections.max(List.of(SHORTEST_REPEAT, quarter))));
    URI console = top.httpUrl("console_url").orElse(null);
    if (console != null
        && (console.getRawPath().length() > 1
            || console.getRawQuery() != null
            || console.getRawFragment() != null
            || console.getRawUserInfo() != null)) {
      throw top.wrong(
          "console_url",
          "must be a scheme and a host, with no path or password",
          "Write it as in console_url: https://staygone.example.com");
    }
    return new Alerting(
        Sections.each(
            top.sectionOrEmpty("alerts"),
            (name, entry) -> LinkingPager.added(Pagers.open(entry, clock), console)),
        Sections.positive(top, "repeat_pages_every").orElse(repeat),
        top.section("heartbeat")
            .map(entry -> entry.allowOnly("url", "headers", "every"))
            .map(
                entry ->
                    new Service.Heartbeat(
                        Sections.positive(entry, "every")
                            .orElse(Collections.min(List.of(Duration.ofMinutes(1), quarter))),
                        HeartbeatPing.open(entry)))
            .orElse(null),
        console);
  }
}
