package dev.staygone.sources.confluence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Json;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks about pages. A batch leaves out what it will without a word, so only a request for the one
 * page can show that it is absent.
 */
final class Probe {
  static final int GROUP = 25;

  /** Confluence would read 007 as 7, and refuse a whole batch for one ID that is no number. */
  private static final Pattern PAGE_ID = Pattern.compile("[1-9]\\d{0,17}");

  private static final Set<String> REMOVED = Set.of("trashed", "archived", "deleted");
  private static final Set<String> UNPUBLISHED = Set.of("draft", "historical");

  private final Rest rest;
  private final Site site;
  private final Scope scope;
  private final Memo memo = new Memo();

  Probe(Rest rest, Site site, Scope scope) {
    this.rest = rest;
    this.site = site;
    this.scope = scope;
  }

  Fetcher.Reply ask(List<String> group) throws Unexpected {
    List<String> ids = group.stream().filter(PAGE_ID.asMatchPredicate()).toList();
    Map<String, JsonNode> batch = ids.size() > 1 ? batch(ids) : Map.of();
    Map<String, Answer> answers = new HashMap<>();
    for (String id : ids) {
      JsonNode page = batch.get(id);
      try {
        answers.put(id, page == null ? single(id) : answer(page, null));
      } catch (Unexpected e) {
        answers.put(id, new Answer.Unknown(e.reason()));
      }
    }
    List<String> absent = ids.stream().filter(id -> Answer.GONE.equals(answers.get(id))).toList();
    site.notPages(absent).forEach(id -> answers.put(id, Answer.EXCLUDED));
    if (answers.values().stream()
        .anyMatch(answer -> answer instanceof Answer.Gone || answer instanceof Answer.Denied)) {
      rest.confirmAccount();
    }
    return id -> answers.getOrDefault(id, Answer.EXCLUDED);
  }

  /** It is empty where one page may have spoilt it for the others: by its size, or with a 500. */
  private Map<String, JsonNode> batch(List<String> ids) throws Unexpected {
    Map<String, JsonNode> pages = new HashMap<>();
    String path = site.batch(ids);
    try {
      String at = "";
      for (int turn = 0; at != null && turn < ids.size(); turn++) {
        Response response = rest.get(path + at);
        if (response.status() == 500) {
          break;
        }
        JsonNode reply = response.json();
        for (JsonNode page : Shape.items(reply, "/results")) {
          pages.put(Shape.text(page, "/id"), page);
        }
        at = rest.next(path, reply);
      }
      return pages;
    } catch (Json.OverLimit e) {
      return pages;
    }
  }

  private Answer single(String id) throws Unexpected {
    Response response = rest.get(site.single(id, true));
    // A proxy's 404 is a page of HTML.
    if (response.status() == 404 && response.jsonOrMissing().isObject()) {
      return Answer.GONE;
    }
    if (response.deniesOneRecord()) {
      return Answer.DENIED;
    }
    try {
      return answer(about(id, response.json()), null);
    } catch (Json.OverLimit e) {
      return answer(
          about(id, rest.json(site.single(id, false))),
          new Content.Unusable("Confluence sent " + e.reason() + "."));
    }
  }

  private static JsonNode about(String id, JsonNode page) throws Unexpected {
    if (!Shape.text(page, "/id").equals(id)) {
      throw new Unexpected(
          "a reply about another page",
          "Check for a proxy or cache that alters Confluence's replies.");
    }
    return page;
  }

  private Answer answer(JsonNode page, @Nullable Content inPlaceOfBody) throws Unexpected {
    String status = Shape.text(page, "/status");
    if (REMOVED.contains(status)) {
      return Answer.TRASHED;
    }
    if (UNPUBLISHED.contains(status) || !page.path("type").asText("page").equals("page")) {
      return Answer.EXCLUDED;
    }
    if (!status.equals("current")) {
      throw Shape.lacks("/status");
    }
    Site.Space space = site.spaceOf(page, memo);
    if (space.archived()) {
      return Answer.TRASHED;
    }
    if (!scope.holds(space.key())) {
      return Answer.EXCLUDED;
    }
    Content content = inPlaceOfBody == null ? Storage.of(page) : inPlaceOfBody;
    Picture picture =
        new Picture(page.path("title").asText(""), content, Map.of("space", space.key()));
    String version = Site.version(page, site.versionTime());
    try {
      return new Answer.Present(
          picture,
          scope.permissions() ? new Audience(rest, site, memo).of(page, space) : Readers.EVERYONE,
          version);
    } catch (Unexpected e) {
      // No listing has this version, so the next pass asks again.
      return new Answer.Present(picture, Readers.NO_ONE, version + ", readers unknown");
    }
  }
}
