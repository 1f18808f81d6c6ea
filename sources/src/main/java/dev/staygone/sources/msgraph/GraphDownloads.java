package dev.staygone.sources.msgraph;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.drives.Bodies;
import dev.staygone.sources.drives.StrictJson;
import dev.staygone.sources.web.Request;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.UnusableReply;
import dev.staygone.sources.web.Urls;
import dev.staygone.spi.Body;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Downloads a file. Graph redirects to a signed URL, which is a secret and is never stored. No
 * redirect gets our token, even on the same origin.
 */
record GraphDownloads(GraphApi graph) {
  private static final int MOST_REDIRECTS = 3;

  Optional<Body> get(Drive drive, JsonNode item, BooleanSupplier giveUp) throws UnusableReply {
    if (StrictJson.count(item, "size").orElse(0L) > Body.MAX_BYTES) {
      return Optional.of(Bodies.TOO_LARGE);
    }
    if (item.hasNonNull("malware")) {
      return Optional.of(Bodies.MALWARE);
    }
    URI url = graph.base().at(drive.item(StrictJson.id(item, "id")) + "/content");
    Response response = graph.api().get(url, giveUp);
    if (GraphApi.denies(response)) {
      return Optional.empty();
    }
    for (int hop = 0; hop < MOST_REDIRECTS && response.status() / 100 == 3; hop++) {
      url = target(url, response);
      response = graph.api().send(Request.get(url).with("Accept", "*/*").anonymous(), giveUp);
    }
    if (response.status() != 200) {
      throw GraphApi.refusal(response);
    }
    return Optional.of(Bodies.of(StrictJson.text(item, "name"), response));
  }

  private static URI target(URI from, Response redirect) throws UnusableReply {
    URI target;
    try {
      target =
          Urls.resolve(
              from,
              redirect
                  .headers()
                  .firstValue("Location")
                  .orElseThrow(() -> StrictJson.lacks("Location")));
    } catch (URISyntaxException e) {
      throw StrictJson.lacks("Location");
    }
    if (!"https".equalsIgnoreCase(target.getScheme())
        && !from.getScheme().equalsIgnoreCase(target.getScheme())) {
      throw StrictJson.malformed("a download link that is not https");
    }
    return target;
  }
}
