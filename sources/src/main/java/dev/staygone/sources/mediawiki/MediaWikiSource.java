package dev.staygone.sources.mediawiki;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Finding;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A wiki's pages by their IDs, which a move keeps. Each namespace is a part. */
final class MediaWikiSource implements Source, Source.Parts {
  private final ActionApi api;
  private final Scope scope;
  private final Fetcher fetcher;

  /**
   * Only for the versions in the feed's events, where a stale one costs a fetch or waits for a
   * pass.
   */
  private volatile Scope lastSeen;

  MediaWikiSource(ActionApi api, Scope scope) {
    this.api = api;
    this.scope = scope;
    this.lastSeen = scope;
    this.fetcher = api.fetcher();
  }

  @Override
  public List<String> names() {
    return scope.namespaces();
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    names().forEach(namespace -> list(namespace, null, listing));
  }

  @Override
  public void list(String namespace, @Nullable String resumeAt, Listing listing) {
    try {
      Scope current = current();
      if (!current.equals(scope)) {
        listing.warn(Examination.PRIVATE);
      }
      api.list(
          Map.of(
              "generator",
              "allpages",
              "gapnamespace",
              namespace,
              "gapfilterredir",
              "nonredirects",
              "gaplimit",
              "max",
              "prop",
              "info"),
          "/query/pages",
          resumeAt,
          (reply, continuation) -> {
            // A generator that finds nothing leaves the list out.
            for (JsonNode page :
                reply.has("query") ? Shape.items(reply, "/query/pages") : List.<JsonNode>of()) {
              if (!page.path("missing").booleanValue()) {
                listing.add(
                    Shape.text(page, "/pageid"), current.version(Shape.text(page, "/lastrevid")));
              }
            }
            if (continuation != null) {
              listing.checkpoint(continuation);
            }
          });
    } catch (Unexpected e) {
      throw e.failing("The pages of namespace " + namespace);
    }
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    Scope current;
    try {
      current = current();
    } catch (Unexpected e) {
      ids.forEach(id -> answers.accept(id, new Answer.Unknown(e.reason())));
      return;
    }
    fetcher.fetch(
        ids, Probe.GROUP, (group, giveUp) -> new Probe(api, current, giveUp).ask(group), answers);
  }

  private Scope current() throws Unexpected {
    Scope current = scope.on(api);
    lastSeen = current;
    return current;
  }

  /** A restore can bring back old revisions alone, so a revision's number may fall. */
  @Override
  public Traits traits() {
    return new Traits(4 * Probe.GROUP, false);
  }

  @Override
  public Identity identity() {
    List<String> principals = scope.readers().principals();
    Identity wiki =
        new Identity(api.location()).with("permissions", scope.permissions() ? null : "false");
    return principals == null ? wiki : wiki.with("readers", "only").with("reader", principals);
  }

  @Override
  public Optional<Feed> feed() {
    return Optional.of(new RecentChanges(api, () -> lastSeen));
  }

  @Override
  public Optional<Parts> parts() {
    return Optional.of(this);
  }

  @Override
  public String absentId() {
    return String.valueOf(Integer.MAX_VALUE);
  }

  @Override
  public List<Finding> examine() {
    return Examination.of(api, scope);
  }

  @Override
  public void close() {
    fetcher.close();
  }
}
