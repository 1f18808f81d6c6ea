package dev.staygone.testkit.confluence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.testkit.wiki.Call;
import dev.staygone.testkit.wiki.Loopback;
import dev.staygone.testkit.wiki.Reply;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Confluence Cloud or Data Center on loopback. It starts with one empty space, {@code MAIN}, which
 * {@code group:staff} may view.
 *
 * <p>Its traps: limits are lowered to 7, CQL reads times at UTC-6, a trashed page answers 200, what
 * is forbidden answers 404, restrictions leave out what is inherited, only an edit moves a version,
 * and a token that it does not know makes the caller anonymous with no error.
 */
public final class FakeConfluence implements AutoCloseable {
  public static final String TOKEN = "secret-token";

  private final Wiki wiki = new Wiki();
  private final boolean cloud;
  private final Loopback server;
  private long lastId = 1000;
  private Instant lastChange = Instant.EPOCH;
  private boolean tokenWorks = true;

  private FakeConfluence(boolean cloud) {
    this.cloud = cloud;
    group("staff");
    space("MAIN", "group:staff");
    server = new Loopback(this::answer);
  }

  public static FakeConfluence cloud() {
    return new FakeConfluence(true);
  }

  public static FakeConfluence dataCenter() {
    return new FakeConfluence(false);
  }

  public Loopback server() {
    return server;
  }

  /** The settings of a source that reads it, in a fresh map that may be changed. */
  public Map<String, Object> source() {
    Map<String, Object> source = new LinkedHashMap<>();
    source.put("type", "confluence");
    source.put("base_url", server.url() + context());
    source.put("edition", cloud ? "cloud" : "data_center");
    source.put("token", TOKEN);
    source.put("retry", Map.of("attempts", 1));
    if (cloud) {
      source.put("username", "sync@example.com");
    }
    return source;
  }

  /** Creates a space, or replaces who may view it. */
  public synchronized void space(String key, String... viewers) {
    wiki.spaces.computeIfAbsent(key, unused -> new Wiki.Space("" + ++lastId, key, List.of()))
            .viewers =
        List.of(viewers);
  }

  public synchronized void archiveSpace(String key, boolean archived) {
    existing(key).status = archived ? "archived" : "current";
  }

  /** Takes a space from the source's account, or gives it back. */
  public synchronized void hideSpace(String key, boolean hidden) {
    existing(key).hidden = hidden;
  }

  /** Creates a page at the top of a space, and returns its ID. */
  public synchronized String create(String space, String body) {
    String id = add("page", space);
    edit(id, body);
    return id;
  }

  /** Creates what holds pages: a folder on Cloud, and a page on Data Center. */
  public synchronized String folder(String space) {
    return cloud ? add("folder", space) : create(space, "");
  }

  public synchronized void edit(String id, String body) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    lastChange = now.isAfter(lastChange) ? now : lastChange.plusMillis(1);
    edit(id, body, lastChange);
  }

  public synchronized void edit(String id, String body, Instant when) {
    Wiki.Node page = node(id);
    page.body = body;
    page.version++;
    page.changed = when.truncatedTo(ChronoUnit.MILLIS);
  }

  /** Deletes an earlier version, which renumbers the present one. */
  public synchronized void deleteOldVersion(String id) {
    node(id).version--;
  }

  /** Such as {@code trashed}, {@code archived} or, to restore the page, {@code current}. */
  public synchronized void status(String id, String status) {
    node(id).status = status;
  }

  public synchronized void purge(String id) {
    wiki.nodes.remove(node(id).id);
  }

  public synchronized void moveUnder(String id, String parent) {
    node(id).parent = node(parent);
    node(id).space = node(parent).space;
  }

  /** Replaces a view restriction. None lifts it. */
  public synchronized void restrict(String id, String... principals) {
    node(id).restriction = List.of(principals);
  }

  /** Takes a page, and all beneath it, from the source's account, or gives it back. */
  public synchronized void hide(String id, boolean hidden) {
    node(id).hidden = hidden;
  }

  public synchronized void group(String id, String... members) {
    wiki.groups.put(id, List.of(members));
  }

  public synchronized void zone(ZoneId zone) {
    wiki.zone = zone;
  }

  /** While it lags, search matches pages as they were. */
  public synchronized void indexLags(boolean lags) {
    wiki.staleIndex = lags ? wiki.index() : null;
  }

  public synchronized void tokenWorks(boolean works) {
    tokenWorks = works;
  }

  @Override
  public void close() {
    server.close();
  }

  private synchronized Reply answer(Call call) {
    String expected =
        cloud
            ? "Basic "
                + Base64.getEncoder().encodeToString(("sync@example.com:" + TOKEN).getBytes(UTF_8))
            : "Bearer " + TOKEN;
    Exchange exchange =
        new Exchange(
            wiki, call, tokenWorks && expected.equals(call.headers().get("authorization")), cloud);
    String one = context() + "/rest/api";
    if (call.key().startsWith(one)) {
      return new Version1(exchange).answer(call.key().substring(one.length()));
    }
    return cloud && call.key().startsWith("/wiki/api/v2/")
        ? new Version2(exchange).answer(call.key().substring("/wiki/api/v2".length()))
        : Reply.html(404, "<html>Page not found</html>");
  }

  private String context() {
    return cloud ? "/wiki" : "/confluence";
  }

  private String add(String type, String space) {
    long id = ++lastId;
    wiki.nodes.put(id, new Wiki.Node(id, type, existing(space)));
    return "" + id;
  }

  private Wiki.Space existing(String key) {
    return Objects.requireNonNull(wiki.spaces.get(key), key);
  }

  private Wiki.Node node(String id) {
    return Objects.requireNonNull(wiki.nodes.get(Long.valueOf(id)), id);
  }
}
