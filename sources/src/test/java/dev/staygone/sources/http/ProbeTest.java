package dev.staygone.sources.http;

import static dev.staygone.sources.http.WikiSetup.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.testkit.SourceReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(60)
class ProbeTest {
  @RegisterExtension final WikiSetup setup = new WikiSetup();
  private final FakeWiki wiki = setup.wiki;

  static Stream<Arguments> verdicts() {
    return Stream.of(
        Arguments.of(Reply.status(404), FetchAnswer.GONE),
        Arguments.of(Reply.html(404, "<h1>Not found"), FetchAnswer.GONE),
        Arguments.of(Reply.of(410, ""), FetchAnswer.GONE),
        Arguments.of(json("{'status': 'trashed'}"), FetchAnswer.TRASHED),
        Arguments.of(Reply.status(403), FetchAnswer.DENIED),
        Arguments.of(Reply.of(403, ""), FetchAnswer.DENIED),
        Arguments.of(Reply.of(403, "Your account may not read this page"), FetchAnswer.DENIED),
        Arguments.of(Reply.status(403).header("X-RateLimit-Remaining", "41"), FetchAnswer.DENIED));
  }

  @ParameterizedTest
  @MethodSource("verdicts")
  void positiveEvidenceIsAVerdict(Reply reply, FetchAnswer expected) {
    wiki.fault(call -> reply);

    assertThat(setup.reader().fetch("a")).isEqualTo(expected);
  }

  @Test
  void aUrlIsKeptWithoutBeingNamed() {
    wiki.fault(call -> json("{'body': 'x', 'url': 'https://example.com/a'}"));

    assertThat(setup.reader().present("a").content().fields())
        .containsEntry("url", "https://example.com/a");
  }

  static Stream<Reply> noVerdicts() {
    return Stream.of(
        Reply.status(400),
        Reply.status(401),
        Reply.status(429),
        Reply.status(500),
        Reply.of(503, "{\"status\": \"trashed\"}"),
        Reply.of(204, ""),
        Reply.of(202, "{\"body\": \"queued\"}"),
        Reply.status(403).header("Retry-After", "0"),
        Reply.status(403).header("X-RateLimit-Remaining", "0"),
        Reply.status(403).header("WWW-Authenticate", "Bearer error=\"insufficient_scope\""),
        Reply.of(403, "{\"reason\": \"userRateLimitExceeded\"}"),
        Reply.of(403, "Daily quota used up"),
        Reply.of(403, "This account has been disabled"),
        Reply.of(403, "{\"error\": \"token_expired\"}"),
        Reply.html(403, "<html>Blocked"),
        Reply.html(200, "\n<!DOCTYPE html><form>hush"),
        Reply.redirect("/login"),
        json("{'error': 'hush'}"),
        json("null"),
        json("{'body': {'html': 'hush'}}"),
        json("{'body': 'hush"),
        json("{'body': 'hush'}").ending(Reply.Ending.HANG_UP));
  }

  @ParameterizedTest
  @MethodSource("noVerdicts")
  void anythingElseIsUnknown(Reply reply) {
    wiki.fault(call -> call.fetches("hush") ? reply : null);

    assertThat(setup.reader().fetch("hush"))
        .isInstanceOfSatisfying(
            FetchAnswer.Unknown.class,
            it -> assertThat(it.reason()).isNotBlank().doesNotContain("hush"));
  }

  @Test
  void theTimeoutCoversTheBody() {
    wiki.fault(call -> json("{'body': 'slow'}").ending(Reply.Ending.STALL));

    assertThat(setup.set("timeout", "200ms").reader().fetch("a"))
        .isEqualTo(new FetchAnswer.Unknown("no whole reply within 0.2s"));
  }

  @Test
  void aTrashedPageGoesAndReturns() {
    wiki.put("a", "text");
    SourceReader reader = setup.reader();
    wiki.trash("a");
    assertThat(reader.fetch("a")).isEqualTo(FetchAnswer.TRASHED);

    wiki.untrash("a");

    assertThat(reader.fetch("a"))
        .isEqualTo(
            new FetchAnswer.Present(
                new RecordContent("A page", new Body.Text("text"), Map.of()),
                Readers.EVERYONE,
                "1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'status': 'Archived'       | true
      'status': 'current'        | false
      'flags': {'bin': true}     | true
      'flags': {'bin': false}    | false
      'deleted_at': '2026-01-01' | true
      'deleted_at': null         | false
      'deleted_at': ''           | false
      'deleted_at': 0            | false
      """)
  void anyMarkOfGoneWhenIsEnough(String field, boolean gone) {
    setup.set(
        "fetch.gone_when",
        Map.of("/status", List.of("trashed", "archived"), "/flags/bin", true, "/deleted_at", "*"));

    assertThat(setup.always("{'body': '', " + field + "}").reader().fetch("a"))
        .isInstanceOf(gone ? FetchAnswer.Gone.class : FetchAnswer.Present.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'page': {'permissions': ['a']}  |
      'acl': {}                       |
      'acl': {'readers': ['b', 'a']}  | a b
      'acl': {'readers': []}          |
      'acl': {'readers': null}        |
      'acl': {'readers': 'a'}         |
      'acl': {'readers': {'x': 'a'}}  |
      'acl': {'readers': ['a', null]} |
      'acl': {'readers': ['a', 7]}    |
      'acl': null                     |
      'acl': 'lookup failed'          |
      """)
  void onlyAListOfNamesAdmitsAnyone(String field, String who) {
    setup.set("fetch.readers", "/acl/readers").always("{'body': '', " + field + "}");

    assertThat(setup.reader().present("a").readers())
        .isEqualTo(who == null ? Readers.NO_ONE : Readers.only("a", "b"));
  }

  @Test
  void aRecordWithNoSignOfReadersIsLeftToTheLedgerUnlessTheConfigDecides() {
    setup.set("fetch.readers", "/acl/readers").always("{'body': '', 'other': 1}");
    assertThat(setup.reader().present("a").readers()).isEqualTo(Readers.EVERYONE);

    setup.set("fetch.missing_readers", "no_one");
    assertThat(setup.reader().present("a").readers()).isEqualTo(Readers.NO_ONE);
  }

  @Test
  void textMayBeEmptiedOrComeFromSeveralFields() {
    assertThat(SourceReader.text(setup.always("{'body': null}").reader().present("a"))).isEmpty();

    wiki.fault(
        call -> json("\uFEFF{'lead': 'één', 'year': 2026}").header("Content-Type", "text/html"));
    setup.set("fetch.text", List.of("/lead", "/body", "/year"));
    assertThat(SourceReader.text(setup.reader().present("a"))).isEqualTo("één\n\n2026");
  }

  @Test
  void aRecordOverALimitIsPresentAndUnusable() {
    Reply huge = Reply.of(200, "{\"body\": \"" + "x".repeat(Body.MAX_BYTES) + "\"}");
    Reply deep = json("{'body': '', 'x': " + "[".repeat(300) + "]".repeat(300) + "}");
    wiki.fault(call -> call.fetches("huge") ? huge : deep);
    SourceReader reader = setup.set("fetch.readers", "/readers").reader();

    assertThat(reader.present("huge").content().body())
        .isEqualTo(new Body.Unusable("The source sent a reply of more than 32 MiB."));
    assertThat(reader.present("deep").content().body()).isInstanceOf(Body.Unusable.class);
    assertThat(reader.present("deep").readers()).isEqualTo(Readers.NO_ONE);
  }

  @Test
  void aBodyOfUnstatedLengthIsCutOffAtTheLimit() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          try (OutputStream body = exchange.getResponseBody()) {
            for (int mib = 0; mib < 40; mib++) {
              body.write(new byte[1 << 20]);
            }
          }
        });
    server.start();
    try {
      setup.set("base_url", "http://127.0.0.1:" + server.getAddress().getPort());

      assertThat(setup.reader().present("a").content().body()).isInstanceOf(Body.Unusable.class);
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      .       | %2E
      ..      | %2E%2E
      ../a    | ..%2Fa
      a?b#c   | a%3Fb%23c
      50%2F+1 | 50%252F%2B1
      {id} é  | %7Bid%7D%20%C3%A9
      """)
  void anIdIsOnePathSegment(String id, String segment) {
    wiki.put(id, "found");

    assertThat(SourceReader.text(setup.reader().present(id))).isEqualTo("found");
    assertThat(wiki.calls().get(0).target()).hasToString("/pages/" + segment);
  }
}
