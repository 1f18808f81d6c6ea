package dev.staygone.testkit.wiki;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Problem;
import dev.staygone.testkit.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty wiki of its own on the real MediaWiki that {@code .ci/mediawiki} starts.
 *
 * <p>Sources reach it through a relay, which lowers every list's limit to 7. Changes are made
 * through the API, as an administrator. The wiki keeps recent changes for a week.
 */
public final class TestMediaWiki implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String ADMIN_PASSWORD = "0123456789abcdef0123456789abcdef";

  private final String api =
      TestServers.mediaWiki() + "/w" + UUID.randomUUID().toString().replace("-", "") + "/api.php";
  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private final Map<String, String> cookies = new HashMap<>();
  private final Loopback relay = new Loopback(this::relay);
  private String token = "";

  public Loopback server() {
    return relay;
  }

  /** The settings of a source with the least rights, in a fresh map that may be changed. */
  public Map<String, Object> source() {
    Map<String, Object> source = new LinkedHashMap<>();
    source.put("type", "mediawiki");
    source.put("api_url", relay.url() + "/w/api.php");
    source.put("username", "Reader@staygone");
    source.put("password", "abcdef0123456789abcdef0123456789");
    source.put("retry", Map.of("attempts", 1));
    return source;
  }

  /** The settings that sign a source in as one who may see the suppression log. */
  public static Map<String, Object> overseer() {
    return Map.of("username", "Admin@tests", "password", ADMIN_PASSWORD);
  }

  /** Creates or edits a page, and returns its ID. */
  public String edit(String title, String text) {
    return field(act("edit", Map.of("title", title, "text", text)), "pageid");
  }

  public void delete(String title) {
    act("delete", Map.of("title", title));
  }

  /** Deletes a page into the restricted log. */
  public void suppress(String title) {
    run("suppress", title);
  }

  public void restore(String title) {
    act("undelete", Map.of("title", title));
  }

  /** Leaves a redirect behind. */
  public void move(String from, String to) {
    act("move", Map.of("from", from, "to", to));
  }

  /** Moves every revision to a younger page, and leaves a redirect. */
  public void merge(String from, String to) {
    act("mergehistory", Map.of("from", from, "to", to));
  }

  /** Hides which page the latest deletion was about. */
  public void hideLatestDeletion() {
    String entry = field(act("query", Map.of("list", "logevents", "letype", "delete")), "logid");
    act("revisiondelete", Map.of("type", "logging", "ids", entry, "hide", "content"));
  }

  /** Moves the wiki's clock, either way. */
  public void pass(Duration time) {
    settings.merge(
        "ahead",
        "" + time.toSeconds(),
        (one, more) -> "" + (Long.parseLong(one) + Long.parseLong(more)));
  }

  /** Lets eight days pass, and runs the wiki's own job that drops old recent changes. */
  public void forgetChanges() {
    pass(Duration.ofDays(8));
    run("prune", "1");
  }

  /** Ends every session. */
  public void signEveryoneOut() {
    settings.merge("sessions", "x", String::concat);
  }

  /** Lets only those who are signed in read. */
  public void makePrivate() {
    settings.put("private", "1");
  }

  /** Keeps one page from all but the administrator. The ID 0 frees it. */
  public void lock(String id) {
    settings.put("locked", id.equals("0") ? "-1" : id);
  }

  public void replicaLag(int seconds) {
    settings.put("lag", "" + seconds);
  }

  public void largestReply(int bytes) {
    settings.put("largestReply", "" + bytes);
  }

  @Override
  public void close() {
    relay.close();
  }

  /** Does what the API has no call for. */
  private void run(String task, String argument) {
    settings.put(task, argument);
    assertThat(post(Map.of("action", "query"))).contains("batchcomplete");
    settings.remove(task);
  }

  private synchronized String act(String action, Map<String, String> parameters) {
    Map<String, String> fields = new HashMap<>(parameters);
    fields.put("action", action);
    fields.put("assert", "user");
    fields.put("token", token);
    String reply = token.isEmpty() ? "assertuserfailed" : post(fields);
    if (reply.contains("assertuserfailed") || reply.contains("readapidenied")) {
      String login = token("login");
      post(
          Map.of(
              "action",
              "login",
              "lgname",
              "Admin@tests",
              "lgpassword",
              ADMIN_PASSWORD,
              "lgtoken",
              login));
      token = token("csrf");
      fields.put("token", token);
      reply = post(fields);
    }
    assertThat(reply).doesNotContain("\"error\"");
    return reply;
  }

  private String token(String type) {
    return field(post(Map.of("action", "query", "meta", "tokens", "type", type)), type + "token")
        + "+\\";
  }

  private String post(Map<String, String> fields) {
    HttpResponse<String> reply =
        send(
            true,
            "format=json&formatversion=2&" + Loopback.form(fields),
            String.join("; ", cookies.values()));
    for (String header : reply.headers().allValues("Set-Cookie")) {
      cookies.put(header.split("=", 2)[0], header.split(";", 2)[0]);
    }
    return reply.body();
  }

  private Reply relay(Call call) {
    HttpResponse<String> real =
        send(
            call.headers().containsKey("content-type"),
            Loopback.form(call.query()).replace("limit=max", "limit=7"),
            call.headers().getOrDefault("cookie", ""));
    Reply reply = Reply.of(real.statusCode(), real.body());
    for (String name :
        List.of("Content-Type", "Set-Cookie", "Retry-After", "MediaWiki-API-Error")) {
      reply = reply.header(name, String.join("\n", real.headers().allValues(name)));
    }
    return reply;
  }

  private HttpResponse<String> send(boolean post, String form, String cookie) {
    HttpRequest.Builder request =
        post
            ? HttpRequest.newBuilder(URI.create(api))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form))
            : HttpRequest.newBuilder(URI.create(api + "?" + form));
    request.header("Cookie", cookie).header("X-Test-Settings", Loopback.form(settings));
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  private static String field(String json, String name) {
    Matcher value = Pattern.compile('"' + name + "\":\"?(\\w+)").matcher(json);
    assertThat(value.find()).as("%s in %s", name, json).isTrue();
    return value.group(1);
  }
}
