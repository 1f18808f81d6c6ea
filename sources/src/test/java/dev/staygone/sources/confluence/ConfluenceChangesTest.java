package dev.staygone.sources.confluence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.NumberedFixture;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfluenceChangesTest extends OnBothEditions {
  private final Instant cursor = Instant.now().minus(Duration.ofHours(2));

  @Test
  void editAnHourAfterTheCursorArrivesWhateverTheAccountsZone() {
    List<String> ids = create(2);
    site.edit(ids.get(0), "after", cursor.plus(Duration.ofHours(1)));
    site.edit(ids.get(1), "before", cursor.minus(Duration.ofHours(1)));

    for (int hours : List.of(-6, -12, 0, 14)) {
      site.zone(ZoneOffset.ofHours(hours));

      assertThat(changed(cursor.toString())).as("at UTC%+d", hours).containsExactly(ids.get(0));
    }
  }

  @Test
  void readingStopsOnceItIsPastTheCursor() {
    site.zone(ZoneOffset.UTC);
    create(70).forEach(id -> site.edit(id, "before", cursor.minus(Duration.ofHours(1))));
    List<String> fresh = create(10);

    assertThat(changed(cursor.toString())).hasSameElementsAs(fresh);
    assertThat(calls("/search")).isEqualTo(3);
  }

  @Test
  void editThatTheIndexShowsLateArrives() {
    String id = site.create("MAIN", "text");
    site.edit(id, "old", cursor);
    site.indexLags(true);
    site.edit(id, "new", Instant.now().minus(Duration.ofMinutes(10)));
    site.zone(ZoneOffset.ofHours(-12));
    List<Source.Event> early = new ArrayList<>();
    String next = reader.changes(Instant.now().toString(), early);
    assertThat(early).isEmpty();

    site.indexLags(false);

    assertThat(changed(next)).containsExactly(id);
  }

  @Test
  void cursorKeepsToTheServersClock() {
    String id = site.create("MAIN", "text");
    Clock fast = Clock.offset(Clock.systemUTC(), Duration.ofDays(3));
    try (Source skewed = NumberedFixture.open(site.source(), fast)) {
      assertThat(Instant.parse(new SourceReader(skewed).changes(null, new ArrayList<>())))
          .isBefore(Instant.now());
    }
    assertThat(changed(fast.instant().toString())).containsExactly(id);
  }

  @Test
  void anEditThatWasMadeWhileTheCursorWasAheadArrives() {
    String id = site.create("MAIN", "text");
    site.edit(id, "edited", cursor);

    assertThat(changed(Instant.now().plus(Duration.ofDays(1)).toString())).containsExactly(id);
  }

  @Test
  void onlyTheChosenSpacesAreSearched() {
    site.space("HR");
    site.create("HR", "text");
    String id = site.create("MAIN", "text");

    open(Map.of("spaces", List.of("MAIN", "GONE")));
    assertThat(changed(cursor.toString())).containsExactly(id);
    open(Map.of("spaces", List.of("GONE")));
    assertThat(changed(cursor.toString())).isEmpty();
  }

  private List<String> changed(String since) {
    List<Source.Event> events = new ArrayList<>();
    reader.changes(since, events);
    return events.stream().map(Source.Event::id).toList();
  }
}
