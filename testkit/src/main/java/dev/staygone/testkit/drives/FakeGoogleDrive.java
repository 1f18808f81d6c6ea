package dev.staygone.testkit.drives;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.testkit.wiki.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Drive's API v3, with its traps: it sends only the fields that are named, lists the trash unless
 * told not to, answers 200 for a trashed file, hides shared drives without both flags, keeps a log
 * for each drive, and begins each listing with an empty page.
 */
public final class FakeGoogleDrive implements FakeService {
  /** The root of the account's own drive. Every other drive is a shared one. */
  public static final String MY_ROOT = "My-root";

  public static final String DOC = "application/vnd.google-apps.document";

  private static final Pattern MEMBER =
      Pattern.compile("Content-ID: <(.*)>\r\n\r\nGET (\\S+) HTTP/1.1\r\n");
  private static final Pattern IN_PARENTS = Pattern.compile("'(.*)' in parents");

  private final Tree tree = new Tree();
  private final GoogleSignIn signIn = new GoogleSignIn();
  private final Endpoint server = new Endpoint(this::answer);
  private final Map<String, Object> config = new LinkedHashMap<>();
  private final Path keyFile;

  public FakeGoogleDrive() {
    try {
      keyFile =
          Files.writeString(
              Files.createTempFile("staygone-key", ".json"),
              GoogleSignIn.keyFile(server.url() + "/token"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tree.drive(MY_ROOT);
    tree.drive(DRIVE);
    config.putAll(
        Map.of(
            "type",
            "gdrive",
            "base_url",
            server.url(),
            "key_file",
            keyFile.toString(),
            "retry",
            Map.of("attempts", 1)));
  }

  /** Whom the last sign-in acted as, or the empty string. */
  public String subject() {
    return signIn.subject();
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
    return item;
  }

  @Override
  public boolean isSignIn(Asked request) {
    return request.path().equals("/token");
  }

  @Override
  public void revokeTokens() {
    signIn.revoke();
  }

  @Override
  public Reply failure(int status, String code) {
    return failure(status, code, "fileId");
  }

  @Override
  public void close() {
    server.close();
    try {
      Files.deleteIfExists(keyFile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply answer(Asked request) {
    if (isSignIn(request)) {
      return signIn.answer(request);
    }
    if (request.path().equals("/batch/drive/v3")) {
      // A lapsed token shows only in the members.
      return batch(request);
    }
    if (!signIn.admits(request)) {
      return failure(401, "authError");
    }
    List<String> path = request.segments().stream().skip(2).toList();
    synchronized (tree) {
      return switch (path.size() == 1 ? path.get(0) : path.get(0) + "/") {
        case "files" -> files(request);
        case "files/" -> file(request, path.get(1), path.size() > 2 ? path.get(2) : "");
        case "changes", "changes/" -> changes(request, path.size() > 1);
        case "drives" ->
            page(
                request,
                "drives",
                sharedDrives()
                    .map(id -> Map.of("kind", "drive#drive", "id", id, "name", id))
                    .toList());
        case "drives/" ->
            sharedDrives().anyMatch(path.get(1)::equals)
                ? Reply.json(Map.of("id", path.get(1)))
                : failure(404, "notFound");
        default -> Reply.html(404, "<html>Not Found</html>");
      };
    }
  }

  private Reply batch(Asked request) {
    List<String> parts = new ArrayList<>();
    MEMBER
        .matcher(request.body())
        .results()
        .forEach(
            member -> {
              Reply reply = server.answer(request.member(member.group(2)));
              String headers =
                  reply.headers().entrySet().stream()
                      .map(it -> it.getKey() + ": " + it.getValue() + "\r\n")
                      .collect(Collectors.joining());
              parts.add(
                  0,
                  "\r\n--batch_x\r\nContent-Type: application/http\r\nContent-ID: <response-"
                      + member.group(1)
                      + ">\r\n\r\nHTTP/1.1 "
                      + reply.status()
                      + " Status\r\n"
                      + headers
                      + "\r\n"
                      + reply.body()
                      + "\r\n");
            });
    return parts.size() > 100
        ? failure(400, "batchSizeTooLarge")
        : Reply.of(200, String.join("", parts) + "\r\n--batch_x--\r\n")
            .header("Content-Type", "multipart/mixed; boundary=batch_x");
  }

  private Reply files(Asked request) {
    String drive = request.query("corpora").equals("drive") ? request.query("driveId") : MY_ROOT;
    if (!drive.equals(MY_ROOT) && sharedDrives().noneMatch(drive::equals)) {
      return failure(404, "notFound");
    }
    Matcher parent = IN_PARENTS.matcher(request.query("q"));
    Optional<String> folder = parent.find() ? Optional.of(parent.group(1)) : Optional.empty();
    return page(
        request,
        "files",
        tree.items().stream()
            .filter(item -> item.parent != null && folder.map(item.parent.id::equals).orElse(true))
            // The account's own listing includes what it has opened in its shared drives.
            .filter(
                item ->
                    isVisible(request, item)
                        && (drive.equals(MY_ROOT) || item.drive().equals(drive)))
            .filter(
                item ->
                    item.drive().equals(MY_ROOT)
                        || request.query("includeItemsFromAllDrives").equals("true"))
            .filter(
                item ->
                    !item.isTrashed()
                        || !request.query("q").replace(" ", "").contains("trashed=false"))
            .map(FakeGoogleDrive::resource)
            .toList());
  }

  private Reply file(Asked request, String id, String rest) {
    Tree.Item item =
        tree.find(id.equals("root") ? MY_ROOT : id)
            .filter(
                it ->
                    rest.equals("export")
                        ? !it.isDeleted() && !it.isHidden()
                        : isVisible(request, it))
            .orElse(null);
    if (item == null) {
      return failure(404, "notFound");
    }
    if (rest.equals("permissions")) {
      return page(
          request,
          "permissions",
          item.readers().stream()
              .map(grant -> grant.split(":", 2))
              .map(
                  grant ->
                      Map.of(
                          "kind",
                          "drive#permission",
                          "id",
                          grant[1],
                          "type",
                          grant[0],
                          "role",
                          "reader",
                          "emailAddress",
                          grant[1]))
              .toList());
    }
    if (rest.equals("export") || request.query("alt").equals("media")) {
      boolean exportable = item.type.startsWith("application/vnd.google-apps.");
      return item.text == null || exportable != rest.equals("export")
          ? failure(403, exportable ? "fileNotDownloadable" : "fileNotExportable")
          : Reply.of(200, item.text)
              .header("Content-Type", exportable ? request.query("mimeType") : item.type);
    }
    return masked(request, "kind,id,name,mimeType", resource(item));
  }

  private Reply changes(Asked request, boolean start) {
    String drive = request.query("driveId").isEmpty() ? MY_ROOT : request.query("driveId");
    if (!drive.equals(MY_ROOT) && sharedDrives().noneMatch(drive::equals)) {
      return failure(403, "teamDriveMembershipRequired");
    }
    if (start) {
      return Reply.json(
          Map.of("kind", "drive#startPageToken", "startPageToken", tree.token(tree.sequence())));
    }
    Optional<String> place = tree.place(request.query("pageToken"));
    if (place.isEmpty()) {
      return failure(400, "invalid", "pageToken");
    }
    List<Tree.Change> all = tree.changes(drive, Long.parseLong(place.get()));
    List<Map<String, Object>> changes =
        all.stream().limit(PAGE).map(change -> change(request, change)).toList();
    return masked(
        request,
        "nextPageToken,newStartPageToken,changes(fileId,removed,file(id,name))",
        all.size() > PAGE
            ? Map.of("changes", changes, "nextPageToken", tree.token(all.get(PAGE - 1).sequence()))
            : Map.of("changes", changes, "newStartPageToken", tree.token(tree.sequence())));
  }

  private static Map<String, Object> change(Asked request, Tree.Change change) {
    Tree.Item item = change.item();
    boolean removed = !isVisible(request, item) || !item.drive().equals(change.drive());
    Map<String, Object> entry =
        new HashMap<>(
            Map.of(
                "removed",
                removed,
                "time",
                Instant.EPOCH.plusSeconds(change.sequence()).toString()));
    if (item.parent == null && !item.id.equals(MY_ROOT)) {
      entry.putAll(Map.of("changeType", "drive", "driveId", item.id));
    } else {
      entry.putAll(Map.of("changeType", "file", "fileId", item.id));
      if (!removed) {
        entry.put("file", resource(item));
      }
    }
    return entry;
  }

  private Reply page(Asked request, String field, List<?> all) {
    Optional<String> place =
        request.query("pageToken").isEmpty()
            ? Optional.of("")
            : tree.place(request.query("pageToken"));
    if (place.isEmpty()) {
      return failure(400, "invalid", "pageToken");
    }
    int from = place.get().isEmpty() ? 0 : Math.min(all.size(), Integer.parseInt(place.get()));
    int to =
        field.equals("files") && place.get().isEmpty() && all.size() > PAGE
            ? 0
            : Math.min(all.size(), from + PAGE);
    Map<String, Object> page =
        new HashMap<>(Map.of(field, all.subList(from, to), "incompleteSearch", false));
    if (to < all.size()) {
      page.put("nextPageToken", tree.token(to));
    }
    return masked(request, "nextPageToken," + field + "(kind,id,name)", page);
  }

  private Stream<String> sharedDrives() {
    return tree.items().stream()
        .filter(
            item ->
                item.parent == null && !item.id.equals(MY_ROOT) && !item.hidden && !item.deleted)
        .map(item -> item.id);
  }

  private static boolean isVisible(Asked request, Tree.Item item) {
    return !item.isDeleted()
        && !item.isHidden()
        && (item.drive().equals(MY_ROOT) || request.query("supportsAllDrives").equals("true"));
  }

  private static Map<String, Object> resource(Tree.Item item) {
    Map<String, Object> file =
        new HashMap<>(
            Map.of(
                "kind",
                "drive#file",
                "id",
                item.id,
                "name",
                item.name,
                "mimeType",
                item.isFolder() ? "application/vnd.google-apps.folder" : item.type,
                "trashed",
                item.isTrashed(),
                "version",
                String.valueOf(item.version),
                "permissionIds",
                item.readers(),
                "capabilities",
                Map.of("canDownload", true),
                "webViewLink",
                "https://drive.example/" + item.id.hashCode()));
    if (item.parent != null) {
      file.put("parents", List.of(item.parent.id));
    }
    if (item.text != null) {
      // For a Doc this is what it takes up in Drive, and not the size of an export.
      file.put(
          "size", String.valueOf(item.type.equals(DOC) ? 1024 : item.text.getBytes(UTF_8).length));
    }
    if (!item.drive().equals(MY_ROOT)) {
      file.put("driveId", item.drive());
    }
    return file;
  }

  private static Reply masked(Asked request, String usual, Object resource) {
    return Reply.json(
        FieldMask.apply(
            request.query("fields").isEmpty() ? usual : request.query("fields"), resource));
  }

  private static Reply failure(int status, String reason, String location) {
    Map<String, Object> error =
        Map.of(
            "domain",
            "global",
            "reason",
            reason,
            "location",
            location,
            "message",
            "About private-id.");
    return Reply.of(
        status,
        Reply.json(
                Map.of(
                    "error",
                    Map.of(
                        "code", status, "message", "About private-id.", "errors", List.of(error))))
            .body());
  }
}
