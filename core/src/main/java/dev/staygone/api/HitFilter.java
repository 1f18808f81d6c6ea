package dev.staygone.api;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.search.LiveHits;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drops the hits of your own store that one source has deleted. A deletion holds from its commit,
 * whether or not it has reached the store.
 *
 * <pre>{@code
 * HitFilter wiki = HitFilter.open(url, hashKeyFile, "wiki");
 * List<Chunk> shown = wiki.keepLive(chunks, Chunk::pageId);
 * }</pre>
 *
 * <p>A hit whose ID is null, or is not known to the ledger, is dropped too. A filter keeps a few
 * connections, and may be shared between threads.
 */
public final class HitFilter implements AutoCloseable {
  private final SourceLedger source;

  private HitFilter(SourceLedger source) {
    this.source = source;
  }

  /**
   * Opens a ledger that already knows the source.
   *
   * @param url of the ledger: {@code jdbc:sqlite:FILE}, {@code jdbc:postgresql://...} or {@code
   *     postgresql://user:password@host:5432/database}
   * @param hashKeyFile the installation's secret
   * @throws SQLException if there is no such ledger or source, or the key is another's
   */
  public static HitFilter open(String url, Path hashKeyFile, String source) throws SQLException {
    try {
      Ledger ledger = Ledgers.openExisting(Database.at(url), hashKeyFile, Clock.systemUTC());
      Optional<SourceLedger> found =
          ledger.sources().stream().filter(known -> known.names().contains(source)).findFirst();
      if (found.isEmpty()) {
        ledger.close();
        throw Problem.notFound(
            "The ledger has no source '" + source + "'.", "Check the name, and run: staygone sync");
      }
      return new HitFilter(found.get());
    } catch (Problem problem) {
      throw SourceWriter.failure(problem);
    }
  }

  /**
   * Returns the hits whose record is live and may be read by everyone, in their order.
   *
   * @throws SQLException if the ledger cannot be read. Show no hit then.
   */
  public <T> List<T> keepLive(List<T> hits, Function<? super T, @Nullable String> id)
      throws SQLException {
    return keep(hits, id, Viewer.ANONYMOUS);
  }

  /**
   * Returns the hits whose record is live, whoever may read it. It is for an application that
   * checks readers itself.
   *
   * @throws SQLException as {@link #keepLive} does
   */
  public <T> List<T> keepLiveUnrestricted(List<T> hits, Function<? super T, @Nullable String> id)
      throws SQLException {
    return keep(hits, id, Viewer.UNRESTRICTED);
  }

  /**
   * Returns the hits whose record is live, and may be read by everyone or by one of these users and
   * groups.
   *
   * @throws SQLException as {@link #keepLive} does
   */
  public <T> List<T> keepReadable(
      List<T> hits,
      Function<? super T, @Nullable String> id,
      @Nullable Collection<String> principals)
      throws SQLException {
    return keep(hits, id, principals == null ? Viewer.ANONYMOUS : Viewer.named(principals));
  }

  /**
   * Returns the hits that are of their live record's present revision, whoever may read it. It is
   * for a store that a Staygone sink fills, whose rows carry that number. A hit that has none only
   * needs to be live.
   *
   * @throws SQLException as {@link #keepLive} does
   */
  public <T> List<T> keepCurrent(
      List<T> hits,
      Function<? super T, @Nullable String> id,
      Function<? super T, @Nullable Long> revision)
      throws SQLException {
    try {
      List<Hash> keys =
          hits.stream()
              .flatMap(hit -> Stream.ofNullable(id.apply(hit)))
              .map(source::keyOf)
              .toList();
      Map<String, Long> current =
          source.read(transaction -> transaction.records().find(keys)).values().stream()
              .filter(LedgerRecord::isLive)
              .collect(Collectors.toMap(LedgerRecord::id, LedgerRecord::revision));
      return hits.stream()
          .filter(
              hit -> {
                Long present = current.get(id.apply(hit));
                return present != null
                    && present.equals(requireNonNullElse(revision.apply(hit), present));
              })
          .toList();
    } catch (Problem problem) {
      throw SourceWriter.failure(problem);
    }
  }

  private <T> List<T> keep(List<T> hits, Function<? super T, @Nullable String> id, Viewer viewer)
      throws SQLException {
    try {
      Set<String> live =
          LiveHits.among(
              source,
              hits.stream().flatMap(hit -> Stream.ofNullable(id.apply(hit))).toList(),
              viewer);
      return hits.stream().filter(hit -> live.contains(id.apply(hit))).toList();
    } catch (Problem problem) {
      throw SourceWriter.failure(problem);
    }
  }

  @Override
  public void close() {
    source.ledger().close();
  }
}
