package dev.staygone.sinks.lucene;

import static dev.staygone.sinks.lucene.LuceneStore.key;
import static dev.staygone.sinks.lucene.LuceneStore.put;
import static dev.staygone.sinks.lucene.LuceneStore.search;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Match;
import dev.staygone.spi.Sink.Remove;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LuceneSearchTest {
  @TempDir Path folder;
  private LuceneStore store;
  private Sink sink;

  @BeforeEach
  void claim() {
    store = new LuceneStore(folder.resolve("index"));
    sink = store.claimed();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Hello World        | hELLO       | true
          café               | CAFE        | true
          cafe\u0301         | café        | true
          cafe               | cafe\u0301  | true
          Straße in Łódź     | strasse     | true
          Straße in Łódź     | lodz        | true
          οδός               | ΟΔΟΣ        | true
          İstanbul           | istanbul    | true
          o\ufb03ce          | office      | true
          hy\u00adphen       | hyphen      | true
          ＡＢＣ              | abc         | true
          私は東京に住む        | 東京        | true
          私は東京に住む        | 京          | true
          私は東京に住む        | 京都        | false
          データベースサーバー   | サーバー     | true
          서울에서 삽니다       | 서울        | true
          see notes.md       | notes       | true
          a _stressed_ word  | stressed    | true
          Ann’s book         | ann         | true
          to be or not       | be          | true
          running            | run         | true
          run                | running     | true
          were reimbursed    | reimbursements | true
          Die Häuser         | hauser      | true
          นโยบายการคืนเงินของบริษัท | บริษัท | true
          นโยบายการคืนเงินของบริษัท | โรงเรียน | false
          ข้าว               | ขาว         | false
          ພາສາລາວເປັນພາສາທາງການ | ລາວ   | true
          ខ្ញុំស្រលាញ់ប្រទេសកម្ពុជា | កម្ពុជា | true
          ကျွန်တော်ကျောင်းသွားမယ် | ကျောင်း | true
          مُدَرِّسَة           | مدرسة       | true
          احمد               | أَحْمَد       | true
          كـــتاب            | کتاب        | true
          שָׁלוֹם              | שלום        | true
          ἄνθρωπος           | ανθρωπος    | true
          Tiếng Việt         | viet        | true
          ٢٠٢٦               | 2026        | true
          कुल                | कल          | false
          ज़रूर               | जरूर        | true
          かぎ               | かき        | false
          what is in the box | what is the refund | false
          Ann's box          | Bob's       | false
          it isn't here      | don't refund | false
          the IT desk        | IT refunds  | true
          what is in the box | "what is" refund | true
          the notice period  | "notice period" | true
          the notice periods | "notice period" | false
          period of notice   | “notice period” | false
          period of notice   | "notice period | true
          a pipe             | 5" pipe or 6" tube | true
          私は東京に住む        | "東京に住む"  | true
          私は東京に住む        | "東京で住む"  | false
          นโยบายการคืนเงินของบริษัท | "คืนเงินของบริษัท" | true
          topic3x            | topic4x     | false
          topic0500          | topic0500   | true
          topic0500          | topic0501   | false
          topic0500          | topic050    | false
          topic0500          | topic       | false
          subject7x          | subject7    | false
          subject7           | subject7x   | false
          """)
  void matchesWholeWords(String text, String query, boolean found) {
    sink.apply(List.of(put(1, 1, "", text)));

    assertThat(search(sink, query)).hasSize(found ? 1 : 0);
  }

  @Test
  void queryIsNeverSyntax() {
    sink.apply(List.of(put(1, 1, "", "apple"), put(2, 1, "", "applesauce")));

    for (String query :
        List.of(
            "\"apple",
            "title:apple",
            "apple AND pear",
            "-apple",
            "apple*",
            "(apple~2",
            "NOT apple")) {
      assertThat(search(sink, query)).as(query).extracting(Match::text).containsExactly("apple");
    }
    for (String query : List.of("", " ", "*", "*:*", "?!\\/[]{}", "\0", "\ud800", "app*")) {
      assertThat(search(sink, query)).as(query).isEmpty();
    }
  }

  @Test
  void longQueryKeepsItsRarestWords() {
    String common = IntStream.range(0, 2000).mapToObj(i -> "w" + i).collect(joining(" "));
    sink.apply(
        List.of(put(1, 1, common, common), put(2, 1, common, common), put(3, 1, "", "rare")));

    assertThat(search(sink, common + " rare"))
        .extracting(Match::key)
        .containsExactlyInAnyOrder(key(1), key(2), key(3));
  }

  @Test
  void offersEachRecordOnceWithItsBestChunk() {
    sink.apply(
        List.of(
            put(1, 7, "Fruit", "an apple a day", "apple and pear", "nothing here"),
            put(2, 8, "Other", "one apple among many other words"),
            put(3, 9, "Other", "plum")));

    List<Match> matches = search(sink, "pear apple");

    assertThat(matches).extracting(Match::key).containsExactly(key(1), key(2));
    assertThat(matches.get(0))
        .isEqualTo(
            new Match(
                key(1),
                "wiki",
                7,
                "Fruit",
                "apple and pear",
                matches.get(0).score(),
                1,
                ChunkPlace.NONE));
    assertThat(matches.get(0).score()).isGreaterThan(matches.get(1).score());
  }

  @Test
  void pagesPastARecordThatFillsManyPages() {
    List<Change> changes = new ArrayList<>();
    changes.add(put(0, 1, "", Collections.nCopies(1200, "common").toArray(String[]::new)));
    IntStream.rangeClosed(1, 700)
        .forEach(i -> changes.add(put(i, 1, "", "common" + " x".repeat(i % 5))));
    sink.apply(changes);

    List<Match> all = search(sink, "common");
    List<Match> three = new ArrayList<>();
    sink.keywordIndex()
        .orElseThrow()
        .search("common", match -> three.add(match) && three.size() < 3);

    assertThat(all).extracting(Match::key).hasSize(701).doesNotHaveDuplicates();
    assertThat(all).isSortedAccordingTo(Comparator.comparing(Match::score).reversed());
    assertThat(three).isEqualTo(all.subList(0, 3));
  }

  @Test
  void titleIsSearchedUnlessTheRecordHasNoChunks() {
    sink.apply(List.of(put(1, 1, "Handbook", "welcome", "holidays"), put(2, 1, "Handbook")));

    assertThat(search(sink, "handbook")).extracting(Match::text).containsExactly("welcome");
    assertThat(search(sink, "handbook holidays"))
        .extracting(Match::text)
        .containsExactly("holidays");
  }

  @Test
  void veryLongWordsDoNotFailABatch() {
    String word = "x".repeat(100_000);
    sink.apply(List.of(put(1, 1, word, word + " needle", "\ufdfa".repeat(5000) + " \ud800")));

    assertThat(search(sink, "needle")).hasSize(1);
    assertThat(search(sink, word)).hasSize(1);
  }

  @Test
  void longLivedIndexSeesEveryCommitAndARebuild() {
    Sink reader = store.open();
    assertThat(search(reader, "apple")).isEmpty();

    sink.apply(List.of(put(1, 1, "", "apple")));
    assertThat(search(reader, "apple")).hasSize(1);

    sink.apply(List.of(new Remove(key(1), 2)));
    assertThat(search(reader, "apple")).isEmpty();

    store.lose();
    assertThat(search(reader, "apple")).isEmpty();
    assertThat(store.path()).doesNotExist();

    store.claimed().apply(List.of(put(2, 1, "", "apple")));
    assertThat(search(reader, "apple")).extracting(Match::key).containsExactly(key(2));
  }

  @Test
  void callersFailureIsNotBlamedOnTheIndex() {
    sink.apply(List.of(put(1, 1, "", "apple")));
    RuntimeException failure = new IllegalStateException("the ledger is busy");

    assertThatThrownBy(
            () ->
                sink.keywordIndex()
                    .orElseThrow()
                    .search(
                        "apple",
                        match -> {
                          throw failure;
                        }))
        .isSameAs(failure);
  }
}
