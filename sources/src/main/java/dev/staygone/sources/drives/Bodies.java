package dev.staygone.sources.drives;

import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Body;
import java.util.Set;

/** Turns a download into a record's body. */
public final class Bodies {
  public static final Body TOO_LARGE =
      new Body.Unusable("The file has more than " + (Body.MAX_BYTES >> 20) + " MiB.");
  public static final Body MALWARE =
      new Body.Unusable("The service has marked the file as malware or abuse.");

  private static final Set<String> PAGES = Set.of("html", "htm", "xhtml", "aspx");

  private Bodies() {}

  /** The response's status must be 200. */
  public static Body of(String name, Response response) throws UnusableReply {
    if (response.headers().firstValue("Content-Type").orElse("").startsWith("text/html")
        && response.headers().firstValue("Content-Disposition").isEmpty()
        && !PAGES.contains(Extensions.of(name))) {
      throw StrictJson.malformed("an HTML page, perhaps a login page, in place of a file");
    }
    return response.bytes().<Body>map(bytes -> new Body.Document(name, bytes)).orElse(TOO_LARGE);
  }
}
