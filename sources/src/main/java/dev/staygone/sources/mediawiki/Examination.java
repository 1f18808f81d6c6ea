package dev.staygone.sources.mediawiki;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Finding;
import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;

/** What {@code doctor} says about a wiki. */
final class Examination {
  static final Advice PRIVATE =
      new Advice(
          "The wiki is private and the config names no readers, so no one may read its pages.",
          "Set 'readers', as in readers: [\"group:staff\"]. To let everyone find them, set permissions: false");

  private Examination() {}

  static List<Finding> of(ActionApi api, Scope scope) {
    try {
      JsonNode wiki =
          api.query(
              Map.of("meta", "siteinfo|userinfo", "siprop", "namespaces", "uiprop", "rights"));
      return List.of(
          Finding.ok(
              "sign-in",
              api.signsIn()
                  ? "The wiki accepts the bot password."
                  : "The wiki is read without one."),
          namespaces(wiki.at("/query/namespaces"), scope),
          suppression(Shape.items(wiki, "/query/userinfo/rights")),
          readers(api.isPrivate(), scope));
    } catch (Unexpected e) {
      return List.of(Finding.failed("sign-in", e.failing("The wiki")));
    }
  }

  private static Finding namespaces(JsonNode known, Scope scope) {
    List<String> unknown =
        scope.namespaces().stream().filter(number -> !known.has(number)).toList();
    if (!unknown.isEmpty()) {
      return new Finding(
          "namespaces",
          Finding.Grade.FAILED,
          "The wiki has no namespace " + String.join(" or ", unknown) + ".",
          "Correct 'namespaces'.");
    }
    List<String> others =
        known
            .valueStream()
            .filter(
                namespace ->
                    namespace.path("content").booleanValue() && !scope.holds(namespace.path("id")))
            .map(namespace -> namespace.path("id").asText())
            .toList();
    return Finding.ok(
        "namespaces",
        others.isEmpty()
            ? "Every content namespace is mirrored."
            : "These content namespaces are not mirrored: " + String.join(", ", others) + ".");
  }

  private static Finding suppression(List<JsonNode> rights) {
    return rights.stream().anyMatch(right -> right.asText().equals("suppressionlog"))
        ? Finding.ok("suppressed deletions", "The feed sees them.")
        : new Finding(
            "suppressed deletions",
            Finding.Grade.WARNING,
            "The account may not read their log, so only reconciliation finds them.",
            "If the wiki suppresses pages, give the account the right suppressionlog, or leave trust_feed off.");
  }

  private static Finding readers(boolean isPrivate, Scope scope) {
    if (!scope.readers().equals(Readers.EVERYONE)) {
      return Finding.ok("readers", "Every page has the configured readers.");
    }
    return isPrivate && scope.permissions()
        ? new Finding("readers", Finding.Grade.WARNING, PRIVATE.cause(), PRIVATE.nextStep())
        : Finding.ok(
            "readers",
            "The wiki is "
                + (isPrivate ? "private" : "public")
                + ", and its pages are mirrored for everyone.");
  }
}
