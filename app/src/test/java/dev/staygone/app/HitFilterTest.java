package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.api.HitFilter;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HitFilterTest {
  @RegisterExtension final Home home = new Home();

  private HitFilter open(String file, String source) throws SQLException {
    return home.own(
        HitFilter.open(
            "jdbc:sqlite:" + home.folder.resolve(file),
            home.folder.resolve(".staygone/hash.key"),
            source));
  }

  @BeforeEach
  void load() {
    home.configure("sources: {catalog: {type: push}}", "sinks: {}");
    home.push(
        0, "job", "{'id':'a','generation':1}", "{'id':'b','generation':1,'readers':['board']}");
  }

  @Test
  void aDeletionHoldsFromItsCommit() throws SQLException {
    HitFilter filter = open(".staygone/ledger.db", "catalog");
    List<String> hits = Arrays.asList("b", "never", "a", null, "A", "b");
    assertThat(filter.keepLiveUnrestricted(hits, id -> id)).containsExactly("b", "a", "b");
    assertThat(filter.keepLive(hits, id -> id)).containsExactly("a");
    assertThat(filter.keepReadable(hits, id -> id, null)).containsExactly("a");
    assertThat(filter.keepReadable(hits, id -> id, List.of())).containsExactly("a");

    home.json(0, "delete", "catalog", "a");

    assertThat(filter.keepReadable(hits, id -> id, List.of("board"))).containsExactly("b", "b");
  }

  @Test
  void aWrongUrlOrSourceIsRefused() {
    assertThatThrownBy(() -> open("other.db", "catalog")).hasMessageContaining("holds no ledger");
    assertThatThrownBy(() -> open(".staygone/ledger.db", "wiki"))
        .hasMessageContaining("no source 'wiki'");
  }
}
