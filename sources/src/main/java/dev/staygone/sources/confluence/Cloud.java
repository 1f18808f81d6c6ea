package dev.staygone.sources.confluence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.sources.web.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Confluence Cloud, through version 2 of its API wherever that has the call. */
final class Cloud implements Site {
  private static final String PAGES = "/api/v2/pages?limit=250";
  private static final String SPACES = "/api/v2/spaces?limit=250";
  private static final String REMOVED = "&status=trashed&status=archived";
  private static final int DEEPEST = 1000;

  private final Rest rest;

  /** A page, a folder, or anything else that may hold pages. */
  private record Node(String type, String id) {}

  Cloud(Rest rest) {
    this.rest = rest;
  }

  @Override
  public List<Space> currentSpaces(List<String> keys) throws Unexpected {
    String filter = keys.isEmpty() ? "" : "&keys=" + Urls.encode(String.join(",", keys));
    return spaces("&status=current" + filter).stream().filter(space -> !space.archived()).toList();
  }

  @Override
  public Space spaceOf(JsonNode page, Memo memo) throws Unexpected {
    String id = Shape.text(page, "/spaceId");
    return memo.spaces.get(
        id,
        () ->
            spaces("&ids=" + Urls.encode(id)).stream()
                .filter(space -> space.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Shape.lacks("space")));
  }

  @Override
  public String listing(Space space) {
    return "/api/v2/spaces/" + Urls.encode(space.id()) + "/pages?limit=250&sort=id&status=current";
  }

  @Override
  public List<String> trash(List<String> keys) throws Unexpected {
    if (keys.isEmpty()) {
      return List.of(PAGES + REMOVED);
    }
    String ids = currentSpaces(keys).stream().map(Space::id).collect(Collectors.joining(","));
    return ids.isEmpty() ? List.of() : List.of(PAGES + REMOVED + "&space-id=" + Urls.encode(ids));
  }

  @Override
  public String batch(List<String> ids) {
    return PAGES + REMOVED + "&status=current&body-format=storage&id=" + String.join(",", ids);
  }

  @Override
  public String single(String id, boolean withBody) {
    return "/api/v2/pages/" + id + (withBody ? "?body-format=storage" : "");
  }

  /** The call for a page answers 404 for a blog post too, and a search finds either. */
  @Override
  public List<String> notPages(List<String> ids) {
    if (ids.isEmpty()) {
      return ids;
    }
    String cql = "id in (" + String.join(",", ids) + ")";
    try {
      Set<String> others =
          rest.all("/rest/api/content/search?limit=50&cql=" + Urls.encode(cql)).stream()
              .filter(content -> !content.path("type").asText().equals("page"))
              .map(content -> content.path("id").asText())
              .collect(Collectors.toSet());
      return ids.stream().filter(others::contains).toList();
    } catch (Unexpected e) {
      // None of them is a page, so a search that is down must not hold up their deletion.
      return ids;
    }
  }

  @Override
  public String versionTime() {
    return "/version/createdAt";
  }

  /** A reply may hold only the nearest, and does not say so. Only an empty one marks the top. */
  @Override
  public List<String> ancestors(JsonNode page, Memo memo) throws Unexpected {
    List<String> above = new ArrayList<>();
    Node highest = new Node("page", Shape.text(page, "/id"));
    // Siblings share their parent's lookup.
    if (page.hasNonNull("parentId") && page.hasNonNull("parentType")) {
      highest = new Node(Shape.text(page, "/parentType"), Shape.text(page, "/parentId"));
      above.add(highest.id());
    }
    while (above.size() <= DEEPEST) {
      String path =
          "/api/v2/%ss/%s/ancestors?limit=250"
              .formatted(Urls.encode(highest.type()), Urls.encode(highest.id()));
      List<JsonNode> next =
          memo.ancestors.get(path, () -> Shape.items(rest.json(path), "/results"));
      if (next.isEmpty()) {
        return above;
      }
      for (JsonNode ancestor : next) {
        above.add(Shape.text(ancestor, "/id"));
      }
      highest = new Node(Shape.text(next.get(0), "/type"), Shape.text(next.get(0), "/id"));
    }
    throw new Unexpected(
        "a page with more than " + DEEPEST + " ancestors", "Move it higher in the tree.");
  }

  @Override
  public List<String> viewers(Space space) throws Unexpected {
    List<String> viewers = new ArrayList<>();
    for (JsonNode grant :
        rest.all("/api/v2/spaces/" + Urls.encode(space.id()) + "/permissions?limit=250")) {
      if (Shape.text(grant, "/operation/key").equals("read")
          && Shape.text(grant, "/operation/targetType").equals("space")) {
        viewers.add(
            Shape.text(grant, "/principal/type") + ":" + Shape.text(grant, "/principal/id"));
      }
    }
    return viewers;
  }

  @Override
  public String userId(JsonNode user) throws Unexpected {
    return Shape.text(user, "/accountId");
  }

  @Override
  public String groupId(JsonNode group) throws Unexpected {
    return Shape.text(group, "/id");
  }

  @Override
  public String members(String groupId) {
    return "/rest/api/group/" + Urls.encode(groupId) + "/membersByGroupId";
  }

  private List<Space> spaces(String filter) throws Unexpected {
    List<Space> spaces = new ArrayList<>();
    for (JsonNode space : rest.all(SPACES + filter)) {
      spaces.add(
          new Space(
              Shape.text(space, "/id"),
              Shape.text(space, "/key"),
              Shape.text(space, "/status").equals("archived")));
    }
    return spaces;
  }
}
