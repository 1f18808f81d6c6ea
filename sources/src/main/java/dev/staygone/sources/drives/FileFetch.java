package dev.staygone.sources.drives;

import static java.util.Objects.requireNonNull;

import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Answers about files in two rounds: all that can be batched, and then the downloads. */
final class FileFetch {
  /**
   * The container of every file whose readers or folders could not be looked up. The feed names it
   * now and then, so that a passing fault does not hide a file until the next pass.
   */
  static final String TO_ASK_AGAIN = "staygone:ask-again";

  private final Catalogue catalogue;
  private final Fetcher lookups;
  private final Fetcher downloads;

  FileFetch(Api api, Catalogue catalogue) {
    this.catalogue = catalogue;
    lookups = new Fetcher(api, new Random());
    downloads = new Fetcher(api, new Random());
  }

  void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    Ancestry ancestry = new Ancestry(catalogue);
    Map<String, Catalogue.Download> bodies = new ConcurrentHashMap<>();
    Map<String, Answer.Present> waiting = new LinkedHashMap<>();
    lookups.fetch(
        ids,
        catalogue.batchSize(),
        (group, giveUp) -> describe(group, ancestry, bodies, giveUp),
        (id, answer) -> {
          if (answer instanceof Answer.Present bodiless && bodies.containsKey(id)) {
            waiting.put(id, bodiless);
          } else {
            answers.accept(id, answer);
          }
        });
    downloads.fetch(
        List.copyOf(waiting.keySet()),
        1,
        (one, giveUp) -> {
          Optional<Content> body = requireNonNull(bodies.get(one.get(0))).get(giveUp);
          return id ->
              body.map(it -> filled(requireNonNull(waiting.get(id)), it)).orElse(Answer.DENIED);
        },
        answers);
  }

  void close() {
    lookups.close();
    downloads.close();
  }

  private Fetcher.Reply describe(
      List<String> group,
      Ancestry ancestry,
      Map<String, Catalogue.Download> bodies,
      BooleanSupplier giveUp)
      throws Unexpected {
    Map<String, Answer> answers = new HashMap<>();
    Map<String, Catalogue.File> files = new LinkedHashMap<>();
    catalogue
        .look(group, giveUp)
        .forEach(
            (id, sighting) -> {
              if (sighting instanceof Catalogue.File file) {
                files.put(id, file);
              } else {
                answers.put(id, ((Catalogue.Settled) sighting).answer());
              }
            });
    Map<String, Readers> readers =
        Replies.attempt(() -> catalogue.readers(List.copyOf(files.keySet()), giveUp))
            .orElse(Map.of());
    ancestry.learn(
        files.values().stream().flatMap(file -> file.parent().stream()).toList(), giveUp);
    files.forEach(
        (id, file) -> {
          bodies.put(id, file.download());
          answers.put(id, bodiless(file, readers.get(id), ancestry.from(file.parent())));
        });
    return id -> requireNonNull(answers.get(id));
  }

  private static Answer.Present bodiless(
      Catalogue.File file, @Nullable Readers readers, Ancestry.Line line) {
    boolean whole = readers != null && line.whole();
    Set<String> containers = new LinkedHashSet<>(line.folders());
    containers.add(file.drive());
    if (!whole) {
      containers.add(TO_ASK_AGAIN);
    }
    return new Answer.Present(
        new Picture(
            file.name(),
            Content.NONE,
            file.link().map(link -> Map.of("url", link)).orElse(Map.of())),
        readers == null ? Readers.NO_ONE : readers,
        // No listing gives such a version, so the next pass asks again too.
        whole ? file.version() : file.version() + ":incomplete",
        List.copyOf(containers));
  }

  private static Answer filled(Answer.Present bodiless, Content body) {
    Picture picture = bodiless.picture();
    return new Answer.Present(
        new Picture(picture.title(), body, picture.fields()),
        bodiless.readers(),
        bodiless.version(),
        bodiless.containers());
  }
}
