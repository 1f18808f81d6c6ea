package dev.staygone.app.config;

import dev.staygone.ledger.SourcePolicy;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceConfig;
import dev.staygone.registry.Window;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import dev.staygone.spi.internal.Units;
import dev.staygone.sync.FeedTrust;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the keys that every source has, and leaves the rest to its type. */
final class SourceSections {
  private static final List<String> COMMON =
      List.of(
          "type",
          "deletion_window",
          "response_time",
          "purge_after",
          "max_staleness",
          "stop",
          "subject_field");
  private static final List<String> PULLED =
      List.of("recreate", "reconcile", "sync_every", "feed_every", "trust_feed");
  private static final List<String> PUSHED =
      List.of("recreate_writers", "on_parent_delete", "renamed_from");
  private static final Duration SYNC_EVERY = Duration.ofMinutes(1);

  private enum Recreate {
    REVIEW,
    TRUSTED
  }

  private enum OnParentDelete {
    ORPHAN,
    CASCADE
  }

  private final Settings top;
  private final ConnectorContext context;
  private final Map<String, SourceType> types =
      Sections.installed(SourceType.class, SourceType::name);

  SourceSections(Settings top, ConnectorContext context) {
    this.top = top;
    this.context = context;
  }

  SourceConfig read(Settings entry) {
    String name =
        Sections.type(
            entry,
            Set.copyOf(Sections.union(types.keySet(), List.of(RegisteredSource.Pushed.TYPE))),
            "folder");
    SourceType type = types.get(name);
    if (type == null) {
      entry.allowOnly(Sections.union(COMMON, PUSHED));
      return new SourceConfig.Pushed(
          policy(entry),
          window(entry),
          Set.copyOf(entry.texts("recreate_writers")),
          entry.text("renamed_from").orElse(null));
    }
    entry.allowOnly(Sections.union(COMMON, PULLED, type.keys()));
    return pulled(entry, type);
  }

  private SourceConfig pulled(Settings entry, SourceType type) {
    Settings reconcile =
        entry
            .sectionOrEmpty("reconcile")
            .allowOnly(
                "every",
                "buckets",
                "probe_every",
                "run_duration",
                "max_delete_fraction",
                "max_delete_floor");
    Window window = window(entry);
    Duration run = reconcile.duration("run_duration").orElse(Duration.ZERO);
    boolean trustsFeed = entry.flag("trust_feed").orElse(false);
    Duration cadence = Sections.positive(reconcile, "every").orElse(window.limit().dividedBy(2));
    checkFit(reconcile, "every", cadence, window, trustsFeed ? Duration.ZERO : run);
    Duration probeEvery = null;
    boolean precaution = !reconcile.has("probe_every") && type.rotatesAsPrecaution();
    if (!isOff(reconcile, "probe_every")
        && (reconcile.has("probe_every") || type.probesInRotation(entry))) {
      if (precaution && trustsFeed) {
        probeEvery = Collections.max(List.of(FeedTrust.BACKSTOP, cadence));
      } else {
        probeEvery = Sections.positive(reconcile, "probe_every").orElse(cadence);
        checkFit(reconcile, "probe_every", probeEvery, window, run);
      }
    }
    var cap =
        new PullSettings.Cap(
            reconcile
                .integer("max_delete_floor", 0, Integer.MAX_VALUE)
                .map(Long::valueOf)
                .orElse(PullSettings.Cap.DEFAULT.floor()),
            reconcile.fraction("max_delete_fraction").orElse(PullSettings.Cap.DEFAULT.fraction()));
    boolean trusted =
        entry
            .choice("recreate", Recreate.class)
            .map(Recreate.TRUSTED::equals)
            .orElse(type.trustsRecreation());
    Source source = type.open(entry, context);
    if (reconcile.integer("buckets", 1, Integer.MAX_VALUE).orElse(1) > 1
        && source.partitions().isEmpty()) {
      throw reconcile.wrong(
          "buckets",
          "is set, and this source can only be listed whole",
          "Remove it or, for an http source, put {bucket} in list.url.");
    }
    return new SourceConfig.Pulled(
        type.name(),
        policy(entry),
        window,
        new PullSettings(
            source,
            trusted,
            type.reconcilesOnEverySync(),
            cadence,
            probeEvery,
            precaution,
            cap,
            feeding(entry, source, trustsFeed, window),
            entry.perSecond("rate_limit").orElse(null)),
        Sections.positive(entry, "sync_every")
            .orElse(Collections.min(List.of(SYNC_EVERY, cadence.dividedBy(2)))));
  }

  private static PullSettings.@Nullable FeedSettings feeding(
      Settings entry, Source source, boolean trust, Window window) {
    boolean off = isOff(entry, "feed_every");
    if (trust && (off || source.feed().isEmpty())) {
      throw entry.wrong(
          "trust_feed",
          off ? "is set, and feed_every is off" : "is set, and this source has no feed",
          "Remove it.");
    }
    if (off) {
      return null;
    }
    Optional<Duration> every = Sections.positive(entry, "feed_every");
    if (every.isPresent() && source.feed().isEmpty()) {
      throw entry.wrong("feed_every", "is set, and this source has no feed", "Remove it.");
    }
    PullSettings.FeedSettings settings =
        source
            .feed()
            .map(feed -> new PullSettings.FeedSettings(feed, every.orElse(feed.pace()), trust))
            .orElse(null);
    if (settings != null && trust) {
      checkFit(entry, "feed_every", settings.every(), window, Duration.ZERO);
    }
    return settings;
  }

  private static boolean isOff(Settings section, String key) {
    return section.text(key).filter("off"::equalsIgnoreCase).isPresent();
  }

  private static void checkFit(
      Settings reconcile, String key, Duration every, Window window, Duration run) {
    if (!window.fits(every, run)) {
      throw reconcile.wrong(
          key,
          "is %s, which cannot meet the window: it must be under %s"
              .formatted(Units.format(every), window.arithmetic(run)),
          "Lower it, or widen deletion_window. To price a schedule, run: staygone plan --help");
    }
  }

  private Window window(Settings entry) {
    Duration limit = Sections.positive(entry, "deletion_window").orElse(deletionWindow(top));
    Settings owner = entry.has("response_time") ? entry : top;
    Window window =
        owner
            .duration("response_time")
            .map(time -> new Window(limit, time))
            .orElse(Window.of(limit));
    if (window.responseTime().compareTo(limit) >= 0) {
      throw owner.wrong(
          "response_time",
          "leaves nothing of the deletion window of " + Units.format(limit),
          "Lower it, or widen deletion_window.");
    }
    return window;
  }

  static Duration deletionWindow(Settings top) {
    return Sections.positive(top, "deletion_window").orElse(Window.DEFAULT.limit());
  }

  private static SourcePolicy policy(Settings entry) {
    Settings stop =
        entry
            .sectionOrEmpty("stop")
            .allowOnly("max_rejections", "rejection_period", "hold_growth_runs", "max_backwards");
    SourcePolicy.Stop usual = SourcePolicy.DEFAULT.stop();
    return new SourcePolicy(
        entry.duration("purge_after").orElse(SourcePolicy.DEFAULT.purgeAfter()),
        Sections.positive(entry, "max_staleness").orElse(null),
        entry
            .choice("on_parent_delete", OnParentDelete.class)
            .filter(OnParentDelete.CASCADE::equals)
            .isPresent(),
        new SourcePolicy.Stop(
            stop.integer("max_rejections", 0, Integer.MAX_VALUE).orElse(usual.maxRejections()),
            Sections.positive(stop, "rejection_period").orElse(usual.rejectionPeriod()),
            stop.integer("hold_growth_runs", 1, Integer.MAX_VALUE).orElse(usual.holdGrowthRuns()),
            stop.integer("max_backwards", 0, Integer.MAX_VALUE).orElse(usual.maxBackwards())),
        entry.has("subject_field") ? entry.required("subject_field", "email") : null);
  }
}
