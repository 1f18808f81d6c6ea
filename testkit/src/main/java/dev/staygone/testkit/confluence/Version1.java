package dev.staygone.testkit.confluence;

import static dev.staygone.testkit.confluence.Exchange.error;
import static dev.staygone.testkit.confluence.Exchange.first;
import static dev.staygone.testkit.confluence.Exchange.object;

import dev.staygone.testkit.wiki.Reply;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code /rest/api}: all of Data Center's API, and what Cloud has kept of it. */
final class Version1 {
  private static final DateTimeFormatter CQL_TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm");
  private static final Pattern CLAUSE =
      Pattern.compile("(type =|id in|space in|lastmodified >=) (.+)");
  private static final String NEWEST_FIRST = " order by lastmodified desc";

  private final Exchange it;

  Version1(Exchange exchange) {
    this.it = exchange;
  }

  Reply answer(String path) {
    String name = path.replaceFirst("^/\\w+/([^/]*).*", "$1");
    if (path.equals("/user/current")) {
      return Reply.json(it.signedIn ? user("staygone") : object("type", "anonymous"));
    }
    if (path.equals("/content/search")) {
      return search(it.parameter("cql", ""));
    }
    if (path.matches("/content/\\d+/restriction/byOperation/read")) {
      return first(it.nodes().filter(node -> name.equals("" + node.id)), this::restriction);
    }
    if (path.matches(it.cloud ? "/group/[^/]+/membersByGroupId" : "/group/[^/]+/member")) {
      return first(
          Stream.ofNullable(it.wiki.groups.get(name)),
          members -> it.byOffset("start", members, this::user));
    }
    return it.cloud ? error(410) : dataCenter(path, name);
  }

  private Reply dataCenter(String path, String name) {
    if (path.equals("/space")) {
      return it.byOffset(
          "start",
          it.spaces()
              .filter(
                  space -> it.allows("spaceKey", space.key) && it.allows("status", space.status))
              .toList(),
          Version1::space);
    }
    if (path.matches("/space/[^/]+/permissions")) {
      return first(it.spaces().filter(space -> space.key.equals(name)), Version1::permissions);
    }
    if (path.matches("/content/\\d+")) {
      return first(
          it.nodes().filter(node -> name.equals("" + node.id)), node -> Reply.json(content(node)));
    }
    if (!path.matches("/content(/scan)?")
        || it.spaces().noneMatch(space -> it.allows("spaceKey", space.key))) {
      return error(404);
    }
    Stream<Wiki.Node> pages =
        it.pages()
            .filter(page -> it.allows("spaceKey", page.space.key) && it.hasStatus(page, "current"));
    return path.endsWith("scan")
        ? it.byCursor(pages, this::content)
        : it.byOffset("start", pages.toList(), this::content);
  }

  private Reply search(String cql) {
    Map<Long, Instant> index = it.wiki.index();
    Stream<Wiki.Node> hits = it.nodes().filter(node -> index.containsKey(node.id));
    Function<Wiki.Node, Instant> indexed = node -> index.getOrDefault(node.id, Instant.EPOCH);
    for (String text : cql.replace(NEWEST_FIRST, "").split(" and ", -1)) {
      Matcher clause = CLAUSE.matcher(text);
      if (!clause.matches()) {
        return error(400);
      }
      List<String> values = List.of(clause.group(2).replaceAll("[()\"]", "").split(",", -1));
      hits =
          hits.filter(
              switch (clause.group(1)) {
                case "type =" -> node -> values.contains(node.type);
                case "id in" -> node -> values.contains("" + node.id);
                case "space in" -> node -> values.contains(node.space.key);
                default -> node -> !indexed.apply(node).isBefore(inAccountsZone(values.get(0)));
              });
    }
    if (cql.endsWith(NEWEST_FIRST)) {
      hits = hits.sorted(Comparator.comparing(indexed).reversed());
    }
    return it.byOffset(it.cloud ? "cursor" : "start", hits.toList(), this::content);
  }

  private Instant inAccountsZone(String time) {
    return LocalDateTime.parse(time, CQL_TIME).atZone(it.wiki.zone).toInstant();
  }

  private Map<String, Object> content(Wiki.Node node) {
    Map<String, Object> content =
        object("id", "" + node.id, "type", node.type, "status", node.status, "title", "A page");
    List<String> expand = List.of(it.parameter("expand", "").split(",", -1));
    if (expand.contains("version")) {
      String when =
          DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
              node.changed.atZone(it.cloud ? ZoneOffset.UTC : it.wiki.zone));
      content.put("version", object("number", node.version, "when", when, "minorEdit", false));
    }
    if (expand.contains("space")) {
      content.put("space", space(node.space));
    }
    if (expand.contains("ancestors")) {
      content.put(
          "ancestors",
          node.ancestors().stream()
              .map(above -> object("id", "" + above.id, "type", above.type, "status", above.status))
              .toList());
    }
    if (expand.contains("body.storage")) {
      content.put(
          "body", object("storage", object("value", node.body, "representation", "storage")));
    }
    return content;
  }

  /** It says nothing of what the node inherits, and links to no next page. */
  private Reply restriction(Wiki.Node node) {
    int from = Integer.parseInt(it.parameter("start", "0"));
    Map<String, Object> restrictions =
        object(
            "user", it.slice(named("user:", node.restriction), from, this::user),
            "group", it.slice(named("group:", node.restriction), from, this::group));
    restrictions
        .keySet()
        .removeIf(kind -> !it.parameter("expand", "").contains("restrictions." + kind));
    return Reply.json(
        object(
            "operation",
            "read",
            "restrictions",
            restrictions,
            "_expandable",
            object(),
            "_links",
            object()));
  }

  private Map<String, Object> user(String id) {
    return it.cloud
        ? object("type", "known", "accountId", id, "displayName", "Someone")
        : object("type", "known", "userKey", id, "username", "someone");
  }

  private Map<String, Object> group(String id) {
    return it.cloud
        ? object("type", "group", "name", "Some group", "id", id)
        : object("type", "group", "name", id);
  }

  private static Reply permissions(Wiki.Space space) {
    List<Object> rows = new ArrayList<>(List.of(permission("export", "user:exporter")));
    space.viewers.forEach(viewer -> rows.add(permission("read", viewer)));
    return Reply.json(rows);
  }

  private static Map<String, Object> permission(String operation, String principal) {
    String[] parts = principal.split(":", 2);
    Map<String, Object> subject =
        switch (parts[0]) {
          case "user" -> object("type", "user", "userKey", parts[1]);
          case "group" -> object("type", "group", "name", parts[1]);
          default -> object("type", parts[1]);
        };
    return object(
        "operation", object("operationKey", operation, "targetType", "space"), "subject", subject);
  }

  /** With no status, which the source must not count on. */
  private static Map<String, Object> space(Wiki.Space space) {
    return object(
        "id",
        Long.parseLong(space.id),
        "key",
        space.key,
        "name",
        "A space",
        "type",
        "global",
        "_links",
        object(),
        "_expandable",
        object());
  }

  private static List<String> named(String kind, List<String> principals) {
    return principals.stream()
        .filter(one -> one.startsWith(kind))
        .map(one -> one.substring(kind.length()))
        .toList();
  }
}
