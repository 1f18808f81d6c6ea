package dev.staygone.testkit.confluence;

import static dev.staygone.testkit.confluence.Exchange.error;
import static dev.staygone.testkit.confluence.Exchange.first;
import static dev.staygone.testkit.confluence.Exchange.object;

import dev.staygone.testkit.wiki.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Cloud's {@code /api/v2}. */
final class Version2 {
  private final Exchange it;

  Version2(Exchange exchange) {
    this.it = exchange;
  }

  Reply answer(String path) {
    String[] steps = path.split("/", -1);
    String id = steps.length > 2 ? steps[2] : "";
    Stream<Wiki.Space> space = it.spaces().filter(one -> one.id.equals(id));
    Stream<Wiki.Node> node =
        it.nodes().filter(one -> id.equals("" + one.id) && steps[1].equals(one.type + "s"));
    if (!it.parameter("id", "1").matches("\\d{1,18}(,\\d{1,18}){0,249}")) {
      return error(400);
    }
    return switch (path.replaceFirst("/\\d+", "/*")) {
      case "/spaces" -> spaces();
      case "/spaces/*/pages" -> first(space, one -> pages(page -> page.space.equals(one)));
      case "/spaces/*/permissions" -> first(space, this::permissions);
      case "/pages" ->
          pages(page -> it.allows("id", "" + page.id) && it.allows("space-id", page.space.id));
      case "/pages/*" -> first(node, page -> Reply.json(page(page)));
      case "/pages/*/ancestors", "/folders/*/ancestors" -> first(node, this::ancestors);
      default -> error(404);
    };
  }

  private Reply spaces() {
    return it.byOffset(
        "cursor",
        it.spaces()
            .filter(
                space ->
                    it.allows("ids", space.id)
                        && it.allows("keys", space.key)
                        && it.allows("status", space.status))
            .toList(),
        space ->
            object("id", space.id, "key", space.key, "type", "global", "status", space.status));
  }

  private Reply pages(Predicate<Wiki.Node> wanted) {
    return it.byCursor(
        it.pages().filter(wanted).filter(page -> it.hasStatus(page, "current,archived")),
        this::page);
  }

  private Map<String, Object> page(Wiki.Node node) {
    Map<String, Object> page =
        object(
            "id", "" + node.id, "status", node.status, "title", "A page", "spaceId", node.space.id);
    page.put("version", object("number", node.version, "createdAt", node.changed));
    page.put(
        "body",
        it.parameter("body-format", "").equals("storage")
            ? object("storage", object("value", node.body, "representation", "storage"))
            : object());
    if (node.parent != null) {
      page.putAll(object("parentId", "" + node.parent.id, "parentType", node.parent.type));
    }
    return page;
  }

  /** Only the nearest ones, with no link to the rest. */
  private Reply ancestors(Wiki.Node node) {
    List<Wiki.Node> all = node.ancestors();
    return Reply.json(
        object(
            "results",
            all.stream()
                .skip(Math.max(0, all.size() - it.limit()))
                .map(above -> object("id", "" + above.id, "type", above.type))
                .toList(),
            "_links",
            object()));
  }

  private Reply permissions(Wiki.Space space) {
    List<Object> rows = new ArrayList<>(List.of(permission("export", "user:exporter")));
    space.viewers.forEach(viewer -> rows.add(permission("read", viewer)));
    return it.byOffset("cursor", rows, row -> row);
  }

  private static Map<String, Object> permission(String operation, String principal) {
    String[] parts = principal.split(":", 2);
    return object(
        "id",
        "1",
        "principal",
        object("type", parts[0], "id", parts[1]),
        "operation",
        object("key", operation, "targetType", "space"));
  }
}
