package dev.staygone.sources.confluence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.sources.web.Urls;
import dev.staygone.spi.Finding;
import java.util.List;

/**
 * What {@code doctor} says about a site. A fetch cannot say why a page has no readers, so this
 * does.
 */
final class Examination {
  private static final int SAMPLE = 20;

  private final Rest rest;
  private final Site site;
  private final Scope scope;

  Examination(Rest rest, Site site, Scope scope) {
    this.rest = rest;
    this.site = site;
    this.scope = scope;
  }

  List<Finding> run() {
    try {
      rest.confirmAccount();
      List<Site.Space> spaces = site.currentSpaces(scope.spaces());
      return List.of(
          Finding.ok("sign-in", "Confluence accepts the token."), spaces(spaces), readers(spaces));
    } catch (Unexpected e) {
      return List.of(Finding.failed("sign-in", e.failing("Confluence")));
    }
  }

  private Finding spaces(List<Site.Space> seen) {
    List<String> unseen =
        scope.spaces().stream()
            .filter(key -> seen.stream().map(Site.Space::key).noneMatch(key::equalsIgnoreCase))
            .toList();
    if (seen.isEmpty() || !unseen.isEmpty()) {
      return new Finding(
          "spaces",
          Finding.Grade.FAILED,
          unseen.isEmpty()
              ? "The account sees no space."
              : "These are misspelt, archived or closed to the account: "
                  + String.join(", ", unseen)
                  + ".",
          "Check 'spaces', and give the account the permission to view each.");
    }
    return Finding.ok("spaces", "Spaces that the account sees: " + seen.size() + ".");
  }

  private Finding readers(List<Site.Space> spaces) {
    if (!scope.permissions()) {
      return new Finding(
          "readers",
          Finding.Grade.WARNING,
          "Permissions are not mirrored, so everyone finds every page that the account sees.",
          "Remove permissions: false, or keep the account out of what is not for everyone.");
    }
    List<Site.Space> sample = spaces.stream().limit(SAMPLE).toList();
    try {
      for (Site.Space space : sample) {
        tryLookups(space);
      }
      return Finding.ok(
          "readers",
          "Spaces whose permissions were tried, each with one page's restrictions: "
              + sample.size()
              + ".");
    } catch (Unexpected e) {
      return Finding.failed(
          "readers", e.failing("Such pages are shown to no one, since their readers"));
    }
  }

  private void tryLookups(Site.Space space) throws Unexpected {
    Audience audience = new Audience(rest, site, new Memo());
    for (String viewer : site.viewers(space)) {
      if (viewer.startsWith(Audience.GROUP)) {
        rest.json(site.members(viewer.substring(Audience.GROUP.length())) + "?limit=1");
        break;
      }
    }
    List<JsonNode> pages = Shape.items(rest.json(site.listing(space)), "/results");
    if (!pages.isEmpty()) {
      audience.of(
          rest.json(site.single(Urls.encode(Shape.text(pages.get(0), "/id")), false)), space);
    }
  }
}
