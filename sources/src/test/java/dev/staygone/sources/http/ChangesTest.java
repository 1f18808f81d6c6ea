package dev.staygone.sources.http;

import static dev.staygone.sources.http.WikiSetup.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ChangesTest {
  private static final Instant NOON = Instant.parse("2020-06-01T12:00:00Z");

  @RegisterExtension final WikiSetup setup = new WikiSetup();
  private final FakeWiki wiki = setup.wiki;
  private final List<Source.Event> events = new ArrayList<>();

  @Test
  void startsAtTheEpochAndThenOverlapsTheNewestItem() {
    wiki.put("old", "", NOON.minusSeconds(3600));
    wiki.put("new", "", NOON);
    SourceReader reader = setup.reader();
    String cursor = reader.changes(null, new ArrayList<>());

    wiki.put("late", "", NOON.minusSeconds(240));
    wiki.put("tie", "", NOON);
    reader.changes(cursor, events);

    assertThat(asked()).containsExactly("1970-01-01T00:00:00Z", "2020-06-01T11:55:00Z");
    assertThat(events).map(Source.Event::id).containsExactly("late", "new", "tie");
  }

  @Test
  void anEditThatWasMadeWhileTheCursorWasAheadArrives() {
    Instant now = Instant.now();
    wiki.put("edited", "", now.minus(Duration.ofHours(1)));

    String next = setup.reader().changes(now.plus(Duration.ofDays(1)).toString(), events);

    assertThat(events).map(Source.Event::id).containsExactly("edited");
    assertThat(Instant.parse(next)).isBefore(now);
  }

  @Test
  void aQuietSourceLeavesTheCursorWhereItWas() {
    assertThat(setup.reader().changes(NOON.toString(), events)).isEqualTo(NOON.toString());
  }

  @Test
  void theCursorNeverPassesTheStartOfTheRead() {
    SourceReader reader = setup.at(NOON).reader();
    wiki.put("a", "", NOON.minusSeconds(3600));
    wiki.put("misdated", "", Instant.parse("2999-01-01T00:00:00Z"));
    assertThat(reader.changes(null, events)).isEqualTo("2020-06-01T11:00:00Z");

    wiki.put("meanwhile", "", NOON.plusSeconds(60));
    assertThat(reader.changes(null, events)).isEqualTo(NOON.toString());
  }

  @Test
  void withoutItemTimesTheServersClockCountsAndNotOurs() {
    Instant before = Instant.now().minusSeconds(1);
    setup.set("changes.updated", null).at(before.plus(Duration.ofDays(1)));

    assertThat(Instant.parse(setup.reader().changes(null, events)))
        .isBetween(before, Instant.now());
  }

  @Test
  void anEditAnHourLaterArrivesFromAServiceThatReadsLocalTimes() {
    DateTimeFormatter minutes = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm");
    Instant edited = NOON.plusSeconds(3600);
    wiki.fault(
        call -> {
          Instant after =
              LocalDateTime.parse(call.query().get("updated_after"), minutes)
                  .toInstant(ZoneOffset.ofHours(-6));
          return json(
              edited.isAfter(after)
                  ? "{'items': [{'id': 'a', 'updated_at': '" + edited + "'}]}"
                  : "{'items': []}");
        });
    setup.set("changes.time_format", "yyyy-MM-dd HH:mm").set("changes.time_zone", "UTC-6");

    assertThat(setup.reader().changes(NOON.toString(), events)).isEqualTo(edited.toString());
    assertThat(events).map(Source.Event::id).containsExactly("a");
    assertThat(asked()).containsExactly("2020-06-01 05:55");
  }

  @ParameterizedTest
  @CsvSource({
    "iso, Asia/Kolkata, 2020-06-01T12:00:00.9Z, 2020-06-01T17:30:00+05:30",
    "unix, UTC, 2020-06-01T12:00:00.9Z, 1591012800",
    "unix_ms, UTC, 2020-06-01T12:00:00.9Z, 1591012800900",
    "yyyy-MM-dd, America/Chicago, 2020-06-01T02:00:00Z, 2020-05-31",
    // This is the first 01:30 of that night, and the service might read the second.
    "yyyy-MM-dd HH:mm, America/Chicago, 2020-11-01T06:30:00Z, 2020-11-01 00:30"
  })
  void writesCursors(String format, String zone, Instant time, String expected) {
    assertThat(times(format, zone).write(time)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2020-06-01T12:00:00Z",
        "2020-06-01t14:00:00.000+02:00",
        "2020-06-01T17:30:00+0530",
        "2020-06-01 13:00:00+01",
        "2020-06-01 07:00",
        "01/06/2020 07:00",
        "Mon, 01 Jun 2020 12:00:00 GMT",
        "1591012800",
        "1591012800.5",
        "1591012800000"
      })
  void readsItemTimes(String text) {
    assertThat(times("dd/MM/yyyy HH:mm", "America/Chicago").read(text)).contains(NOON);
  }

  @Test
  void oneUnreadableTimeBlocksNothingAndAWrongPointerIsNamed() {
    setup.always(
        "{'items': [{'id': 'a', 'updated_at': 'soon'}, {'id': 'b', 'updated_at': 1591012800}]}");
    assertThat(setup.reader().changes(null, events)).isEqualTo(NOON.toString());
    assertThat(events).hasSize(2);

    SourceReader reader = setup.set("changes.updated", "/modified").reader();
    assertThatThrownBy(() -> reader.changes(null, events)).hasMessageContaining("'updated'");
  }

  @Test
  void aTrashedItemNamesNoVersionSoThatItIsAskedAbout() {
    setup.always(
        "{'items': [{'id': 'a', 'version': 3}, {'id': 'b', 'version': 3, 'status': 'trashed'}]}");

    setup.set("changes.version", "/version").reader().changes(NOON.toString(), events);

    assertThat(events).containsExactly(new Source.Event("a", "3"), new Source.Event("b", null));
  }

  private List<String> asked() {
    return wiki.calls().stream().map(call -> call.query().get("updated_after")).toList();
  }

  private static TimeFormat times(String format, String zone) {
    return new TimeFormat(
        Settings.of("changes", Map.of("time_format", format, "time_zone", zone), Path.of(".")));
  }
}
