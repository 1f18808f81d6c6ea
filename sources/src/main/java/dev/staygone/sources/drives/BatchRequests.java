package dev.staygone.sources.drives;

import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.BaseUrl;
import dev.staygone.sources.web.Request;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.ServiceRules;
import dev.staygone.sources.web.UnusableReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Sends many GETs as one request. Each has its own status, so each may be throttled alone. */
public final class BatchRequests {
  /** A service's batch format. */
  public interface Envelope {
    /** The most requests in one batch. */
    int size();

    Request wrap(List<String> paths);

    /** Returns the responses by the index of their request. */
    Map<Integer, Response> unwrap(Response response) throws UnusableReply;
  }

  private final Api api;
  private final BaseUrl base;
  private final ServiceRules rules;
  private final Envelope envelope;

  public BatchRequests(Api api, BaseUrl base, ServiceRules rules, Envelope envelope) {
    this.api = api;
    this.base = base;
    this.rules = rules;
    this.envelope = envelope;
  }

  /**
   * Returns a response for each key, in order and whatever its status. The keys must be distinct.
   */
  public <K> Map<K, Response> get(List<K> keys, Function<K, String> path, BooleanSupplier giveUp)
      throws UnusableReply {
    Map<K, Response> replies = new LinkedHashMap<>();
    for (int from = 0; from < keys.size(); from += envelope.size()) {
      List<K> some = keys.subList(from, Math.min(keys.size(), from + envelope.size()));
      List<Response> sent = send(some.stream().map(path).toList(), giveUp);
      for (int i = 0; i < some.size(); i++) {
        replies.put(some.get(i), sent.get(i));
      }
    }
    return replies;
  }

  private List<Response> send(List<String> paths, BooleanSupplier giveUp) throws UnusableReply {
    if (paths.size() == 1) {
      return List.of(api.get(base.at(paths.get(0)), giveUp));
    }
    Map<Integer, Response> members = envelope.unwrap(api.send(envelope.wrap(paths), giveUp));
    members.values().forEach(api::obey);
    List<Response> replies = new ArrayList<>();
    boolean worthRepeating = true;
    for (int i = 0; i < paths.size(); i++) {
      Response reply = members.get(i);
      if (reply == null) {
        throw StrictJson.malformed("a batch reply that leaves a request out");
      }
      if (worthRepeating && failed(reply)) {
        // Sent alone, it gets the usual retries and a new token. If it still fails, the others are
        // not sent again.
        reply = api.get(base.at(paths.get(i)), giveUp);
        worthRepeating = !failed(reply);
      }
      replies.add(reply);
    }
    return replies;
  }

  private boolean failed(Response reply) {
    return rules.mayPass(reply) || rules.rejectsCredentials(reply);
  }
}
