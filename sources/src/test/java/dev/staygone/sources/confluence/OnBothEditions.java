package dev.staygone.sources.confluence;

import dev.staygone.fixtures.NumberedFixture;
import dev.staygone.fixtures.confluence.FakeConfluence;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a class's tests once on each fake. */
@ParameterizedClass
@ValueSource(strings = {"cloud", "data_center"})
abstract class OnBothEditions {
  @Parameter String edition;
  FakeConfluence site;
  Source source;
  SourceReader reader;

  @BeforeEach
  final void start() {
    site = edition.equals("cloud") ? FakeConfluence.cloud() : FakeConfluence.dataCenter();
    open(Map.of());
  }

  @AfterEach
  final void stop() {
    source.close();
    site.close();
  }

  final void open(Map<String, ?> changes) {
    if (source != null) {
      source.close();
    }
    Map<String, Object> settings = site.source();
    settings.putAll(changes);
    source = NumberedFixture.open(settings, Clock.systemUTC());
    reader = new SourceReader(source);
  }

  final List<String> create(int count) {
    return IntStream.range(0, count).mapToObj(n -> site.create("MAIN", "text")).toList();
  }

  /** Answers in place of every call whose path holds this. */
  final void fault(String path, Reply reply) {
    site.server().fault(call -> call.key().contains(path) ? reply : null);
  }

  final long calls(String path) {
    return site.server().calls().stream().filter(call -> call.key().contains(path)).count();
  }

  final Map<String, DoctorFinding.Grade> grades() {
    return source.diagnose().stream()
        .collect(Collectors.toMap(DoctorFinding::check, DoctorFinding::grade));
  }
}
