package dev.staygone.sources.msgraph;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.drives.BatchRequests;
import dev.staygone.sources.drives.BearerToken;
import dev.staygone.sources.drives.StrictJson;
import dev.staygone.sources.web.AdviceTerms;
import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.BaseUrl;
import dev.staygone.sources.web.LoopGuard;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.ServiceRules;
import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Calls Microsoft Graph with a token, and interprets its errors. */
final class GraphApi implements ServiceRules {
  static final AdviceTerms WORDING =
      new AdviceTerms("base_url", "tenant, client_id and client_secret");

  /**
   * Graph throttles a whole tenant and counts rejected calls, so all of a tenant's sources wait
   * together.
   */
  private static final Set<GraphApi> IN_USE = ConcurrentHashMap.newKeySet();

  private final BaseUrl base;
  private final ClientCredentials app;
  private final Api api;
  private final BearerToken token;
  private final BatchRequests requests;

  GraphApi(Settings settings, ConnectorContext context) {
    base = BaseUrl.read(settings, GraphType.BASE_URL);
    app = new ClientCredentials(settings, base);
    api = new Api(settings, context, base, this);
    token = new BearerToken(() -> app.signIn(api), context.clock());
    requests = new BatchRequests(api, base, this, new JsonBatch(base));
    IN_USE.add(this);
  }

  /** The error's code and those of its inner errors, outermost first. */
  static List<String> codes(Response response) {
    List<String> codes = new ArrayList<>();
    for (JsonNode error = response.jsonOrMissing().path("error");
        error.isObject();
        error = error.has("innerError") ? error.path("innerError") : error.path("innererror")) {
      codes.add(StrictJson.code(error.path("code")));
    }
    return codes;
  }

  static boolean says(Response response, int status, String code) {
    return response.status() == status && codes(response).stream().anyMatch(code::equalsIgnoreCase);
  }

  /** Whether a 403 is about access, and not about a limit. */
  static boolean denies(Response response) {
    return says(response, 403, "accessDenied") && !response.mayPass();
  }

  static JsonNode json(Response response) throws UnusableReply {
    if (response.status() / 100 != 2) {
      throw refusal(response);
    }
    return StrictJson.object(response);
  }

  static UnusableReply refusal(Response response) {
    String code = codes(response).stream().findFirst().orElse("");
    if (code.isEmpty()) {
      return response.refusal();
    }
    String nextStep;
    if (response.status() == 403 && !response.mayPass()) {
      nextStep =
          "Check that an administrator consented to the app's permissions: Files.Read.All, Sites.Read.All for 'sites', User.Read.All or Group.Read.All for 'directory', and Sites.FullControl.All for 'sharing_changes'.";
    } else if (response.status() == 400 || response.status() == 404) {
      nextStep =
          "Check what 'drives', 'sites' and 'onedrives' name, and take out what no longer exists.";
    } else {
      nextStep = response.refusal().nextStep();
    }
    return new UnusableReply(StrictJson.status(response, code), nextStep);
  }

  BaseUrl base() {
    return base;
  }

  Api api() {
    return api;
  }

  BatchRequests batches() {
    return requests;
  }

  String tenant() {
    return app.tenant();
  }

  Response get(String path, BooleanSupplier giveUp) throws UnusableReply {
    return api.get(base.at(path), giveUp);
  }

  /** Reads one of a page's links, which must be on the origin of base_url. */
  Optional<URI> link(JsonNode page, String field) throws UnusableReply {
    Optional<String> link = StrictJson.optionalText(page, field);
    return link.isEmpty()
        ? Optional.empty()
        : Optional.of(
            base.follow(
                base.at(""),
                link.get(),
                "Set base_url to the address that Graph uses in its own links."));
  }

  /** Reads a whole collection into memory, given its first page. */
  List<JsonNode> all(Response first, BooleanSupplier giveUp) throws UnusableReply {
    List<JsonNode> all = new ArrayList<>();
    LoopGuard guard = new LoopGuard();
    JsonNode page = json(first);
    while (true) {
      List<JsonNode> values = StrictJson.array(page, "value").valueStream().toList();
      all.addAll(values);
      Optional<URI> next = link(page, "@odata.nextLink");
      if (next.isEmpty()) {
        return all;
      }
      guard.check(values, next.get().toString());
      page = json(api.get(next.get(), giveUp));
    }
  }

  void close() {
    IN_USE.remove(this);
  }

  @Override
  public AdviceTerms wording() {
    return WORDING;
  }

  @Override
  public Map<String, String> credentials() throws UnusableReply {
    return token.headers();
  }

  @Override
  public boolean renew(Map<String, String> rejected) {
    token.reject(rejected);
    return true;
  }

  @Override
  public void askedToWait(Duration wait) {
    IN_USE.stream()
        .filter(other -> other.base.equals(base) && other.tenant().equals(tenant()))
        .forEach(other -> other.api.hold(wait));
  }
}
