package dev.staygone.testkit.confluence;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a fake Confluence holds. Its owner locks it. */
final class Wiki {
  final Map<String, Space> spaces = new LinkedHashMap<>();
  final NavigableMap<Long, Node> nodes = new TreeMap<>();
  final Map<String, List<String>> groups = new HashMap<>();
  ZoneId zone = ZoneOffset.ofHours(-6);
  int largestPage = 7;

  /** What search goes by while its index lags: each page's time of change. */
  @Nullable Map<Long, Instant> staleIndex;

  static final class Space {
    final String id;
    final String key;
    String status = "current";
    List<String> viewers;
    boolean hidden;

    Space(String id, String key, List<String> viewers) {
      this.id = id;
      this.key = key;
      this.viewers = viewers;
    }
  }

  /** A page or a folder. */
  static final class Node {
    final long id;
    final String type;
    Space space;
    @Nullable Node parent;
    String status = "current";
    String body = "";
    int version;
    Instant changed = Instant.EPOCH;
    List<String> restriction = List.of();
    boolean hidden;

    Node(long id, String type, Space space) {
      this.id = id;
      this.type = type;
      this.space = space;
    }

    /** The highest comes first. */
    List<Node> ancestors() {
      List<Node> above = new ArrayList<>();
      for (Node node = parent; node != null; node = node.parent) {
        above.add(0, node);
      }
      return above;
    }
  }

  Map<Long, Instant> index() {
    return staleIndex != null
        ? staleIndex
        : nodes.values().stream()
            .filter(node -> node.status.equals("current"))
            .collect(Collectors.toMap(node -> node.id, node -> node.changed));
  }
}
