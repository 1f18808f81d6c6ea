package dev.staygone.sources.confluence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Finding;
import dev.staygone.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The current pages of the spaces that are not archived. Each space is a part, named by its key.
 */
final class ConfluenceSource implements Source, Source.Parts {
  private final Rest rest;
  private final Site site;
  private final Scope scope;
  private final Fetcher fetcher;

  ConfluenceSource(Rest rest, Site site, Scope scope) {
    this.rest = rest;
    this.site = site;
    this.scope = scope;
    this.fetcher = rest.fetcher();
  }

  @Override
  public List<String> names() {
    try {
      List<Site.Space> spaces = site.currentSpaces(scope.spaces());
      rest.confirmAccount();
      return spaces.stream().map(Site.Space::key).distinct().toList();
    } catch (Unexpected e) {
      throw e.failing("Confluence's spaces");
    }
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    names().forEach(key -> list(key, null, listing));
  }

  @Override
  public void list(String key, @Nullable String resumeAt, Listing listing) {
    try {
      Site.Space space = visible(key);
      rest.list(
          site.listing(space),
          resumeAt,
          (results, next) -> {
            for (JsonNode page : results) {
              if (Shape.text(page, "/status").equals("current")) {
                listing.add(Shape.text(page, "/id"), Site.version(page, site.versionTime()));
              }
            }
            if (next != null) {
              listing.checkpoint(next);
            }
            return true;
          });
      rest.confirmAccount();
    } catch (Unexpected e) {
      throw e.failing("The pages of a space");
    }
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    Probe probe = new Probe(rest, site, scope);
    fetcher.fetch(ids, Probe.GROUP, (group, giveUp) -> probe.ask(group), answers);
  }

  /** The larger a fetch, the more pages share each lookup of a space, an ancestor or a group. */
  @Override
  public Traits traits() {
    return new Traits(20 * Probe.GROUP, false);
  }

  @Override
  public Identity identity() {
    return new Identity(rest.location()).with("permissions", String.valueOf(scope.permissions()));
  }

  @Override
  public Optional<ChangeList> changeList() {
    return Optional.of(new CqlChanges(rest, site, scope));
  }

  @Override
  public Optional<Trash> trash() {
    return scope.trash() ? Optional.of(this::listTrash) : Optional.empty();
  }

  @Override
  public Optional<Parts> parts() {
    return Optional.of(this);
  }

  @Override
  public String absentId() {
    return "9".repeat(18);
  }

  @Override
  public List<Finding> examine() {
    return new Examination(rest, site, scope).run();
  }

  @Override
  public void close() {
    fetcher.close();
  }

  private Site.Space visible(String key) throws Unexpected {
    for (Site.Space space : site.currentSpaces(List.of(key))) {
      if (space.key().equals(key)) {
        return space;
      }
    }
    rest.confirmAccount();
    throw new Unexpected(
        "it was archived, deleted or closed to the account a moment ago", "Run it again.");
  }

  private void listTrash(Consumer<List<String>> pages) {
    try {
      for (String path : site.trash(scope.spaces())) {
        rest.list(
            path,
            null,
            (results, next) -> {
              List<String> ids = new ArrayList<>();
              for (JsonNode page : results) {
                ids.add(Shape.text(page, "/id"));
              }
              pages.accept(ids);
              return true;
            });
      }
      rest.confirmAccount();
    } catch (Unexpected e) {
      throw new Unexpected(
              e.reason(), e.nextStep() + " If the account may not see the trash, set trash: false")
          .failing("Confluence's trash");
    }
  }
}
