package dev.staygone.testkit.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.staygone.testkit.wiki.Call.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A wiki with a listing, an {@code updated_after} query and no word about deletions.
 *
 * <p>It serves {@code /pages}, {@code /changes?updated_after=} and {@code /pages/ID}. The first two
 * take {@code limit} and either {@code offset} or {@code token}, and page in every style at once:
 * {@code next}, {@code next_token}, {@code total}, {@code more} and a Link header.
 *
 * <p>{@code /pages} lists one hash bucket for {@code bucket} (from 0) and {@code of}, and one
 * partition for {@code space}. {@code /spaces} lists the spaces, which exist while they hold a
 * page.
 *
 * <p>Only a source that is configured for them hears of deletions: from {@code /trash}, from {@code
 * /events?since=TOKEN} with its first token at {@code /events/latest}, or from {@code
 * /events?after=TIME}.
 */
public final class FakeWiki implements AutoCloseable {
  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** May block, to hold a reply back. Closing the wiki interrupts it. */
  public interface Hook {
    void run(Call call) throws InterruptedException;
  }

  private record Page(
      String id, String body, int version, Instant updated, Map<String, @Nullable Object> fields) {}

  private record Event(String id, Instant at) {}

  private final List<Event> events = new ArrayList<>();
  private int eventEpoch;
  private final Map<String, Page> pages = new TreeMap<>();
  private final Map<String, String> spaceOfPage = new HashMap<>();
  private final Set<String> unlisted = new HashSet<>();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile Function<Call, @Nullable Reply> fault = call -> null;
  private volatile Hook beforeReply = call -> {};
  private volatile int largestPage = 200;

  private FakeWiki(HttpServer server) {
    this.server = server;
  }

  public static FakeWiki start() {
    return start(0);
  }

  /** Starts with pages {@code p0000} ("page about topic0000") and on, an hour apart, all old. */
  public static FakeWiki start(int count) {
    try {
      FakeWiki wiki =
          new FakeWiki(
              HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128));
      Instant first = Instant.now().minus(Duration.ofHours(count + 24L));
      for (int n = 0; n < count; n++) {
        wiki.put(id(n), "page about topic%04d".formatted(n), first.plus(Duration.ofHours(n)));
      }
      wiki.server.createContext("/", wiki::serve);
      wiki.server.setExecutor(wiki.threads);
      wiki.server.start();
      return wiki;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The ID that {@link #start(int)} gives to its nth page. */
  public static String id(int n) {
    return "p%04d".formatted(n);
  }

  /** The hash bucket that holds this ID. */
  public static int bucket(String id, int buckets) {
    CRC32 hash = new CRC32();
    hash.update(id.getBytes(UTF_8));
    return (int) (hash.getValue() % buckets);
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The settings of an http source that reads this wiki, in a fresh map that may be changed. */
  public Map<String, Object> source() {
    Map<String, Object> source = new LinkedHashMap<>();
    source.put("type", "http");
    source.put("base_url", url());
    source.put("retry", Map.of("attempts", 2));
    source.put("list", paged("/pages?limit=200", "version", "/version"));
    source.put("changes", paged("/changes?updated_after={cursor}", "updated", "/updated_at"));
    source.put("fetch", fetch());
    source.put("version_covers", List.of("gone_when"));
    return source;
  }

  /** A {@code fetch} section that maps readers too, so that no one may read a page without any. */
  public static Map<String, Object> fetchWithReaders() {
    Map<String, Object> fetch = new LinkedHashMap<>(fetch());
    fetch.put("readers", "/readers");
    return fetch;
  }

  private static Map<String, Object> fetch() {
    return Map.of(
        "url", "/pages/{id}",
        "text", "/body",
        "title", "/title",
        "version", "/version",
        "gone_when", Map.of("/status", "trashed"));
  }

  /** A {@code list} section that reads this wiki in hash buckets. */
  public static Map<String, Object> listByBucket(int buckets) {
    Map<String, Object> list =
        new LinkedHashMap<>(paged("/pages?bucket={bucket}&of={buckets}", "version", "/version"));
    list.put("buckets", buckets);
    return list;
  }

  /** A {@code list} section that asks for the spaces, and reads this wiki one space at a time. */
  public static Map<String, Object> listBySpace() {
    Map<String, Object> list =
        new LinkedHashMap<>(paged("/pages?space={partition}", "version", "/version"));
    list.put(
        "partitions_from",
        Map.of("url", "/spaces", "items", "/items", "id", "/id", "next", "/next"));
    return list;
  }

  /** A {@code feed} section that reads the events by token. */
  public static Map<String, Object> feedByToken() {
    Map<String, Object> feed =
        new LinkedHashMap<>(paged("/events?since={cursor}", "position", "/position"));
    feed.put("start", Map.of("url", "/events/latest"));
    return feed;
  }

  /** A {@code feed} section that reads the events by time. */
  public static Map<String, Object> feedByTime() {
    return new LinkedHashMap<>(paged("/events?after={cursor}", "retention", "30d"));
  }

  public static Map<String, Object> trashSection() {
    return new LinkedHashMap<>(paged("/trash", "more", "/more"));
  }

  /** From now on, every token that was given out so far is answered with 410. */
  public synchronized void expireTokens() {
    eventEpoch++;
  }

  /** {@link #source} with further settings, as one line of JSON, which is also YAML. */
  public String sourceYaml(Map<String, ?> settings) {
    Map<String, Object> source = source();
    source.putAll(settings);
    return Reply.json(source).body();
  }

  /** Writes a page now, at its next version, out of the trash and with no other fields. */
  public void put(String id, String body) {
    put(id, body, Instant.now());
  }

  public synchronized void put(String id, String body, Instant updated) {
    Page old = pages.get(id);
    Map<String, @Nullable Object> fields = new HashMap<>(Map.of("status", "current"));
    pages.put(id, new Page(id, body, old == null ? 1 : old.version() + 1, updated, fields));
    events.add(new Event(id, updated));
  }

  /** Sets any field, such as {@code readers} or {@code version}, and moves nothing else. */
  public synchronized void set(String id, String field, @Nullable Object value) {
    Objects.requireNonNull(pages.get(id), id).fields().put(field, value);
  }

  /** Puts a page in a space, and moves nothing else. Every page starts in {@code main}. */
  public synchronized void move(String id, String space) {
    spaceOfPage.put(id, space);
  }

  public synchronized void remove(String... ids) {
    List.of(ids).forEach(pages::remove);
    List.of(ids).forEach(id -> events.add(new Event(id, Instant.now())));
  }

  /** The page leaves the listings, and still answers 200, with the status {@code trashed}. */
  public synchronized void trash(String id) {
    set(id, "status", "trashed");
    events.add(new Event(id, Instant.now()));
  }

  public void untrash(String id) {
    set(id, "status", "current");
  }

  /** Hides live pages from the listing and from the changes. */
  public synchronized void unlist(String... ids) {
    unlisted.addAll(List.of(ids));
  }

  public synchronized void relist(String... ids) {
    List.of(ids).forEach(unlisted::remove);
  }

  /** Every page that is not in the trash, listed or not. */
  public synchronized List<String> ids() {
    return pages.values().stream().filter(FakeWiki::isCurrent).map(Page::id).toList();
  }

  /** Lowers any larger {@code limit} to this. It starts at 200. */
  public void largestPage(int items) {
    largestPage = items;
  }

  /** Sees each call first, and gives the reply to send instead, or null for the true one. */
  public void fault(Function<Call, @Nullable Reply> fault) {
    this.fault = fault;
  }

  /** Runs once a reply has been made and before it is sent, so that it can arrive stale. */
  public void beforeReply(Hook hook) {
    this.beforeReply = hook;
  }

  public List<Call> calls() {
    return List.copyOf(calls);
  }

  public List<Call> calls(Kind kind) {
    return calls.stream().filter(call -> call.kind() == kind).toList();
  }

  public void forgetCalls() {
    calls.clear();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private static Map<String, String> paged(String url, String key, String pointer) {
    return Map.of("url", url, "items", "/items", "id", "/id", "next", "/next", key, pointer);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Call call = read(exchange);
      calls.add(call);
      Reply reply = Objects.requireNonNullElseGet(fault.apply(call), () -> answer(call));
      beforeReply.run(call);
      byte[] body = reply.body().getBytes(UTF_8);
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      int length = reply.ending() == Reply.Ending.COMPLETE ? body.length : body.length / 2;
      for (int at = 0; at < length; at += 8192) {
        exchange.getResponseBody().write(body, at, Math.min(8192, length - at));
      }
      exchange.getResponseBody().flush();
      if (reply.ending() == Reply.Ending.STALL) {
        Thread.sleep(Long.MAX_VALUE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Call read(HttpExchange exchange) {
    long nanos = System.nanoTime();
    URI target = exchange.getRequestURI();
    Map<String, String> query = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(target.getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        query.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
      }
    }
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, all) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", all)));
    String path = target.getPath();
    if (target.getRawPath().matches("/pages/[^/]+")) {
      return new Call(
          Kind.FETCH, path.substring("/pages/".length()), target, query, headers, "", nanos);
    }
    Kind kind =
        switch (path) {
          case "/pages" -> Kind.LIST;
          case "/changes" -> Kind.CHANGES;
          case "/spaces" -> Kind.SPACES;
          default -> Kind.OTHER;
        };
    String key = kind == Kind.OTHER ? path : String.valueOf(offset(query) / limit(query));
    return new Call(kind, key, target, query, headers, "", nanos);
  }

  private synchronized Reply answer(Call call) {
    if (call.kind() == Kind.LIST || call.kind() == Kind.CHANGES) {
      return listing(call);
    }
    if (call.kind() == Kind.SPACES) {
      return onePage(call, spaces(), space -> Map.of("id", space));
    }
    if (call.kind() == Kind.OTHER && call.key().startsWith("/events")) {
      return events(call);
    }
    if (call.kind() == Kind.OTHER && call.key().equals("/trash")) {
      return onePage(
          call,
          pages.values().stream().filter(page -> !isCurrent(page)).toList(),
          FakeWiki::summary);
    }
    Page page = call.kind() == Kind.FETCH ? pages.get(call.key()) : null;
    return page == null ? Reply.of(404, "{\"error\": \"no such page\"}") : Reply.json(whole(page));
  }

  private Reply events(Call call) {
    String since = call.query().getOrDefault("since", eventEpoch + ":0");
    if (call.key().equals("/events/latest")) {
      return Reply.json(Map.of("position", position()));
    }
    if (!since.startsWith(eventEpoch + ":")) {
      return Reply.status(410);
    }
    Instant after = Instant.parse(call.query().getOrDefault("after", Instant.EPOCH.toString()));
    return onePage(
        call,
        events.stream()
            .skip(Long.parseLong(since.substring(since.indexOf(':') + 1)))
            .filter(event -> event.at().isAfter(after))
            .toList(),
        event -> Map.of("id", event.id()));
  }

  private String position() {
    return eventEpoch + ":" + events.size();
  }

  private Reply listing(Call call) {
    String space = call.query().get("space");
    if (space != null && !spaces().contains(space)) {
      return Reply.of(404, "{\"error\": \"no such space\"}");
    }
    int bucket = Integer.parseInt(call.query().getOrDefault("bucket", "0"));
    int buckets = Integer.parseInt(call.query().getOrDefault("of", "1"));
    String since = call.query().get("updated_after");
    Instant after = since == null ? Instant.MIN : Instant.parse(since);
    List<Page> rows =
        pages.values().stream()
            .filter(page -> isCurrent(page) && !unlisted.contains(page.id()))
            .filter(page -> page.updated().isAfter(after))
            .filter(page -> bucket(page.id(), buckets) == bucket)
            .filter(page -> space == null || space.equals(space(page.id())))
            .toList();
    return onePage(call, rows, FakeWiki::summary);
  }

  private List<String> spaces() {
    return pages.keySet().stream().map(this::space).distinct().sorted().toList();
  }

  private String space(String id) {
    return spaceOfPage.getOrDefault(id, "main");
  }

  private <T> Reply onePage(Call call, List<T> rows, Function<T, ?> item) {
    int limit = limit(call.query());
    int from = Math.min(offset(call.query()), rows.size());
    int to = Math.min(from + limit, rows.size());
    boolean more = to < rows.size();
    String filters =
        Stream.of("updated_after", "bucket", "of", "space", "since", "after")
            .filter(call.query()::containsKey)
            .map(name -> "&" + name + "=" + URLEncoder.encode(call.query().get(name), UTF_8))
            .collect(Collectors.joining());
    String next = "%s?limit=%d&offset=%d%s".formatted(call.target().getPath(), limit, to, filters);
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    body.put("items", rows.subList(from, to).stream().map(item).toList());
    body.put("next", more ? next : null);
    body.put("next_token", more ? "t+/=" + to : null);
    body.put("total", rows.size());
    body.put("more", more);
    if (call.key().equals("/events") && !more) {
      body.put("position", position());
    }
    Reply reply = Reply.json(body);
    return more ? reply.header("Link", "<" + url() + next + ">; rel=\"next\"") : reply;
  }

  private int limit(Map<String, String> query) {
    return Math.min(largestPage, Integer.parseInt(query.getOrDefault("limit", "200")));
  }

  private static int offset(Map<String, String> query) {
    String token = query.get("token");
    return Integer.parseInt(
        token == null ? query.getOrDefault("offset", "0") : token.replace("t+/=", ""));
  }

  private static boolean isCurrent(Page page) {
    return "current".equals(page.fields().get("status"));
  }

  private static Map<String, @Nullable Object> whole(Page page) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("id", page.id());
    fields.put("title", "A page");
    fields.put("body", page.body());
    fields.put("version", page.version());
    fields.put("updated_at", page.updated());
    fields.putAll(page.fields());
    return fields;
  }

  private static Map<String, @Nullable Object> summary(Page page) {
    Map<String, @Nullable Object> fields = whole(page);
    fields.keySet().retainAll(Set.of("id", "version", "updated_at"));
    return fields;
  }
}
