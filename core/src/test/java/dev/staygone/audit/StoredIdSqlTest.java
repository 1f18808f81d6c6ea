package dev.staygone.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.TestPostgres;
import dev.staygone.guard.IndexGuard;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds a guard's mapping of stored IDs to {@link StoredIdFormat}'s. */
class StoredIdSqlTest {
  private static final List<String> STORED =
      List.of(
          "",
          "a.md",
          "docs/",
          "docs/a.md",
          "docs/deep/a.md",
          "docs/deep/",
          "Docs/a.md",
          "docs/tmp/a.md",
          "tickets/1",
          "it's/a.md",
          "d%cs/a.md",
          "docs\\deep\\a.md",
          "C:\\docs\\a.md",
          "docs/a.md_part_0",
          "docs/a_part_1_part_22",
          "docs/a.pdf#page=2",
          "docs/a.md:chunk-7",
          "docs/a-page3",
          "docs/a.md#intro",
          "docs/a.md?x=1#y",
          "docs/a.md#b.md#c",
          "docs/a.markdown#intro",
          "docs/a.md::1-2_3",
          "docs/a.md-1-2-3-4",
          "docs/a.md-1234567890",
          "docs/2024-01",
          "docs/a.1#x",
          "docs/a.mé#x",
          "docs/a_part_٣",
          "docs/a.md_part_0\n",
          "docs/a.md#x\ny",
          "https://x/a%20b",
          "https://x/a+b%2Bc",
          "https://x/%C3%A9",
          "https://x/e%CC%81",
          "https://x/é%20😀",
          "https://x/%E9",
          "https://x/%EF%BF%BD",
          "https://x/%ED%A0%80",
          "https://x/%C0%AF",
          "https://x/100%",
          "https://x/%2",
          "https://x/%zz%20",
          "https://x/%-0",
          "https://x/%+1",
          "https://x/%00",
          "https://x/%00%E9",
          "https://x/%2500",
          "https://x/%5Ca",
          "docs/a%20b",
          "c:/a%20b",
          "docs/caf\u00e9",
          "docs/cafe\u0301",
          "docs/\u212b",
          "docs/한글",
          "😀/a.md");

  @Test
  void everyRespellingMapsEveryIdAsInJava() throws Exception {
    String template;
    try (InputStream in = requireNonNull(IndexGuard.class.getResourceAsStream("index.sql"))) {
      template = new String(in.readAllBytes(), UTF_8);
    }
    String functions =
        template
            .substring(
                template.indexOf("create or replace function ${guard}percent_decoded"),
                template.indexOf("-- What this database cannot do"))
            .replace("${guard}", "");
    StoredIdFormat.Respelling[] all = StoredIdFormat.Respelling.values();
    try (TestPostgres database = TestPostgres.create();
        Connection connection = database.connect()) {
      for (int chosen = 0; chosen < 2 << all.length; chosen++) {
        int bits = chosen;
        var format =
            new StoredIdFormat(
                (bits >> all.length) == 0
                    ? List.of("")
                    : List.of(
                        "docs/", "docs/deep/", "https://x/", "C:/docs/", "it's/", "d%cs/", "😀/"),
                IntStream.range(0, all.length)
                    .filter(bit -> (bits >> bit & 1) == 1)
                    .mapToObj(bit -> all[bit])
                    .collect(Collectors.toSet()),
                List.of("docs/tmp/"),
                List.of("tickets/"));
        String sql = functions;
        for (Map.Entry<String, String> value : format.forGuard().placeholders().entrySet()) {
          sql = sql.replace("${" + value.getKey() + "}", value.getValue());
        }
        try (Statement create = connection.createStatement()) {
          create.execute(sql);
        }
        try (PreparedStatement query =
            connection.prepareStatement("select id, source_id(id) from unnest(?::text[]) id")) {
          query.setObject(1, STORED.toArray(String[]::new));
          Map<String, Optional<String>> mapped = new HashMap<>();
          try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
              mapped.put(rows.getString(1), Optional.ofNullable(rows.getString(2)));
            }
          }
          STORED.forEach(
              id ->
                  assertThat(mapped.get(id))
                      .as("%s in %s", id, format)
                      .isEqualTo(format.sourceId(id)));
        }
      }
    }
  }
}
