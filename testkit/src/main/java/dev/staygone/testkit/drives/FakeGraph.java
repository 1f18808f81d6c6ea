package dev.staygone.testkit.drives;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.testkit.wiki.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Microsoft Graph, with its traps: a deletion is an empty facet on an item with no name, ancestors
 * are reported unless excluded, sharing changes only on request, drive IDs vary in case, and
 * content is a redirect to another origin. Every drive belongs to one site, and the directory has
 * users.
 */
public final class FakeGraph implements FakeService {
  public static final String SITE = "https://contoso.example/sites/handbook";
  public static final String SECRET = "s3cr+t&value";

  private static final String USERS = "users";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Tree tree = new Tree();
  private final Endpoint server = new Endpoint(this::answer);
  private final Endpoint storage = new Endpoint(this::download);
  private final Set<String> tokens = ConcurrentHashMap.newKeySet();
  private final Map<String, String> signed = new ConcurrentHashMap<>();
  private final Map<String, Object> config = new LinkedHashMap<>();

  public FakeGraph() {
    tree.drive(DRIVE);
    tree.drive(USERS);
    config.putAll(
        Map.of(
            "type",
            "msgraph",
            "base_url",
            server.url() + "/v1.0",
            "login_url",
            server.url(),
            "tenant",
            "contoso.example",
            "client_id",
            "app",
            "client_secret",
            SECRET,
            "sites",
            List.of(SITE),
            "sharing_changes",
            true,
            "retry",
            Map.of("attempts", 1)));
  }

  /** Creates, edits or restores a user, whom the tree can then trash or delete like a file. */
  public void putUser(String id, String jobTitle) {
    tree.put(id, USERS, jobTitle);
  }

  /** The other origin, where the signed URLs lead. */
  public Endpoint storage() {
    return storage;
  }

  @Override
  public Tree tree() {
    return tree;
  }

  @Override
  public Endpoint server() {
    return server;
  }

  @Override
  public Map<String, Object> config() {
    return config;
  }

  @Override
  public String idOf(String item) {
    return "drives/" + DRIVE + "/" + item;
  }

  @Override
  public boolean isSignIn(Asked request) {
    return request.path().endsWith("/oauth2/v2.0/token");
  }

  @Override
  public void revokeTokens() {
    tokens.clear();
  }

  @Override
  public Reply failure(int status, String code) {
    return Reply.of(
        status,
        Reply.json(Map.of("error", Map.of("code", code, "message", "About private-id."))).body());
  }

  @Override
  public void close() {
    server.close();
    storage.close();
  }

  private Reply answer(Asked request) {
    if (isSignIn(request)) {
      return signIn(request);
    }
    if (!tokens.contains(request.header("authorization"))) {
      return failure(401, "InvalidAuthenticationToken");
    }
    List<String> path = request.segments().stream().skip(1).toList();
    if (path.equals(List.of("$batch"))) {
      return batch(request);
    }
    synchronized (tree) {
      if (path.size() > 2
          && path.get(path.size() - 1).equals("drives")
          && !path.get(0).equals("drives")) {
        return List.of(
                    "/v1.0/sites/contoso.example:/sites/handbook:/drives",
                    "/v1.0/users/ada@contoso.example/drives")
                .contains(request.path())
            ? collection(request, drives().map(root -> Map.of("id", respelt(root.id))).toList())
            : failure(404, "itemNotFound");
      }
      return path.get(0).equals(USERS) ? users(request, path) : drive(request, path);
    }
  }

  private Reply signIn(Asked request) {
    if (!request
        .form()
        .equals(
            Map.of(
                "grant_type",
                "client_credentials",
                "client_id",
                "app",
                "client_secret",
                SECRET,
                "scope",
                server.url() + "/.default"))) {
      return Reply.of(401, "{\"error\": \"invalid_client\", \"error_codes\": [7000215]}");
    }
    String token = UUID.randomUUID().toString();
    tokens.add("Bearer " + token);
    return Reply.json(Map.of("token_type", "Bearer", "expires_in", 3599, "access_token", token));
  }

  private Reply batch(Asked request) {
    try {
      List<Object> responses = new ArrayList<>();
      for (JsonNode member : JSON.readTree(request.body()).path("requests")) {
        Reply reply = server.answer(request.member("/v1.0" + member.path("url").asText()));
        Object body =
            reply.body().startsWith("{")
                ? JSON.readValue(reply.body(), Object.class)
                : Base64.getEncoder().encodeToString(reply.body().getBytes(UTF_8));
        responses.add(
            0,
            Map.of(
                "id",
                member.path("id").asText(),
                "status",
                reply.status(),
                "headers",
                reply.headers(),
                "body",
                body));
      }
      return responses.size() > 20
          ? failure(400, "BadRequest")
          : Reply.json(Map.of("responses", responses));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply users(Asked request, List<String> path) {
    if (path.size() == 1) {
      return Reply.json(Map.of("value", List.of()));
    }
    if (path.get(1).equals("delta")) {
      return delta(request, USERS, "$deltatoken");
    }
    return tree.find(path.get(1))
        .filter(user -> user.drive().equals(USERS) && !isRemoved(user))
        .map(user -> Reply.json(user(user)))
        .orElse(failure(404, "Request_ResourceNotFound"));
  }

  private Reply drive(Asked request, List<String> path) {
    Tree.Item root = drives().filter(it -> it.id.equals(path.get(1))).findFirst().orElse(null);
    if (root == null) {
      return failure(404, "itemNotFound");
    }
    boolean isRoot = path.get(2).equals("root");
    Tree.Item item =
        isRoot
            ? root
            : tree.items().stream()
                .filter(
                    it ->
                        it.drive().equals(root.id)
                            && (it.id.equals(path.get(3)) || respelt(it.id).equals(path.get(3)))
                            && !isRemoved(it))
                .findFirst()
                .orElse(null);
    if (item == null || item.isHidden()) {
      return item == null ? failure(404, "itemNotFound") : failure(403, "accessDenied");
    }
    return switch (path.stream().skip(isRoot ? 3 : 4).findFirst().orElse("")) {
      case "delta" -> delta(request, root.id, "token");
      case "permissions" ->
          collection(
              request,
              item.readers().stream()
                  .map(grant -> grant.split(":", 2))
                  .map(
                      grant ->
                          Map.of(
                              "id",
                              grant[1],
                              "roles",
                              List.of("read"),
                              "grantedToV2",
                              Map.of(grant[0], Map.of("id", grant[1]))))
                  .toList());
      case "content" -> Reply.redirect(sign(item));
      default -> {
        Map<String, Object> whole = item(item, UnaryOperator.identity());
        whole.put("@microsoft.graph.downloadUrl", sign(item));
        yield Reply.json(whole);
      }
    };
  }

  /** A token holds the place in the log and, while an enumeration lasts, its offset. */
  private Reply delta(Asked request, String drive, String parameter) {
    String token = request.query(parameter);
    String link = server.url() + request.target().getRawPath() + "?" + parameter + "=";
    if (token.equals("latest")) {
      return deltaPage(List.of(), false, link + tree.token(tree.sequence()));
    }
    Optional<String> place =
        token.isEmpty() ? Optional.of(tree.sequence() + "_0") : tree.place(token);
    if (place.isEmpty()) {
      return drive.equals(USERS)
          ? failure(400, "syncStateNotFound")
          : failure(410, "resyncChangesApplyDifferences").header("Location", link);
    }
    String[] at = place.get().split("_", -1);
    if (at.length == 1) {
      return changes(request, drive, Long.parseLong(at[0]), link);
    }
    // Even a first round may report what is already deleted.
    List<Tree.Item> all =
        tree.items().stream()
            .filter(
                item -> item.drive().equals(drive) && !item.isHidden() && !item.id.equals(USERS))
            .toList();
    int from = Integer.parseInt(at[1]);
    boolean more = from + PAGE < all.size();
    return deltaPage(
        all.stream().skip(from).limit(PAGE).map(item -> entry(drive, item, false)).toList(),
        more,
        link + tree.token(more ? at[0] + "_" + (from + PAGE) : at[0]));
  }

  private Reply changes(Asked request, String drive, long after, String link) {
    boolean sharing =
        Stream.of(
                "deltashowremovedasdeleted",
                "deltatraversepermissiongaps",
                "deltashowsharingchanges")
            .allMatch(request.header("prefer")::contains);
    List<Tree.Change> all =
        tree.changes(drive, after).stream()
            .filter(change -> sharing || !change.onlySharing())
            .toList();
    List<Map<String, Object>> entries = new ArrayList<>();
    for (Tree.Change change : all.stream().limit(PAGE).toList()) {
      if (!drive.equals(USERS)) {
        change.item().line().stream()
            .skip(1)
            .filter(above -> above.parent == null || request.header("deltaexcludeparent").isEmpty())
            .forEach(above -> entries.add(0, entry(drive, above, false)));
      }
      Map<String, Object> entry = entry(drive, change.item(), true);
      if (change.onlySharing()) {
        entry.put("@microsoft.graph.sharedChanged", "True");
      }
      entries.add(entry);
    }
    boolean more = all.size() > PAGE;
    return deltaPage(
        entries, more, link + tree.token(more ? all.get(PAGE - 1).sequence() : tree.sequence()));
  }

  private static Reply deltaPage(List<?> entries, boolean more, String link) {
    return Reply.json(
        Map.of("value", entries, more ? "@odata.nextLink" : "@odata.deltaLink", link));
  }

  private Reply collection(Asked request, List<?> all) {
    int from =
        request.query("$skiptoken").isEmpty() ? 0 : Integer.parseInt(request.query("$skiptoken"));
    Map<String, Object> page =
        new HashMap<>(Map.of("value", all.stream().skip(from).limit(PAGE).toList()));
    if (from + PAGE < all.size()) {
      page.put(
          "@odata.nextLink",
          server.url() + request.target().getRawPath() + "?$skiptoken=" + (from + PAGE));
    }
    return Reply.json(page);
  }

  private static Map<String, Object> entry(String drive, Tree.Item item, boolean update) {
    if (drive.equals(USERS)) {
      if (isRemoved(item)) {
        return new HashMap<>(
            Map.of(
                "id", item.id, "@removed", Map.of("reason", item.deleted ? "deleted" : "changed")));
      }
      return update
          ? new HashMap<>(Map.of("id", item.id, "jobTitle", String.valueOf(item.text)))
          : user(item);
    }
    return isRemoved(item) || item.isHidden() || !item.drive().equals(drive)
        ? new HashMap<>(Map.of("id", respelt(item.id), "deleted", Map.of()))
        : item(item, FakeGraph::respelt);
  }

  private static Map<String, Object> user(Tree.Item user) {
    return new HashMap<>(
        Map.of("id", user.id, "displayName", "Person", "jobTitle", String.valueOf(user.text)));
  }

  private static Map<String, Object> item(Tree.Item item, UnaryOperator<String> spell) {
    Map<String, Object> json =
        new HashMap<>(
            Map.of(
                "id",
                spell.apply(item.id),
                "name",
                item.name,
                "eTag",
                "\"{" + item.id.hashCode() + "}," + item.version + "\"",
                "webUrl",
                SITE + "/" + URLEncoder.encode(item.id, UTF_8),
                "size",
                item.text == null ? 0 : item.text.getBytes(UTF_8).length));
    json.put(
        item.isFolder() ? "folder" : "file",
        item.isFolder() ? Map.of("childCount", 1) : Map.of("mimeType", item.type));
    if (item.parent == null) {
      json.put("root", Map.of());
    } else {
      json.put(
          "parentReference",
          Map.of(
              "id", spell.apply(item.parent.id), "driveId", item.drive().toUpperCase(Locale.ROOT)));
    }
    return json;
  }

  /** The other spelling of an ID that begins with a hexadecimal drive ID. */
  private static String respelt(String id) {
    return id.matches("[0-9a-f]{16}(!\\d+)?")
        ? id.toUpperCase(Locale.ROOT).replaceFirst("^0(?=\\w{15}$)", "")
        : id;
  }

  private static boolean isRemoved(Tree.Item item) {
    return item.isTrashed() || item.isDeleted();
  }

  private Stream<Tree.Item> drives() {
    return tree.items().stream()
        .filter(
            item -> item.parent == null && !item.id.equals(USERS) && !item.hidden && !item.deleted);
  }

  private String sign(Tree.Item item) {
    String signature = "signed" + UUID.randomUUID();
    signed.put(signature, String.valueOf(item.text));
    return storage.url() + "/download.aspx?tempauth=" + signature;
  }

  private Reply download(Asked request) {
    String text = signed.remove(request.query("tempauth"));
    return text == null || !request.header("authorization").isEmpty()
        ? Reply.status(401)
        : Reply.of(200, text).header("Content-Type", "application/octet-stream");
  }
}
