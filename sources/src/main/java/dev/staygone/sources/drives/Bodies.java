package dev.staygone.sources.drives;

import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Content;
import java.util.Set;

/** Turns a download into a record's content. */
public final class Bodies {
  public static final Content TOO_LARGE =
      new Content.Unusable("The file has more than " + (Content.MAX_BYTES >> 20) + " MiB.");
  public static final Content MALWARE =
      new Content.Unusable("The service has marked the file as malware or abuse.");

  private static final Set<String> PAGES = Set.of("html", "htm", "xhtml", "aspx");

  private Bodies() {}

  /** Takes a reply whose status is 200. */
  public static Content of(String name, Response response) throws Unexpected {
    if (response.headers().firstValue("Content-Type").orElse("").startsWith("text/html")
        && response.headers().firstValue("Content-Disposition").isEmpty()
        && !PAGES.contains(Extensions.of(name))) {
      throw Replies.malformed("an HTML page, perhaps a login page, in place of a file");
    }
    return response
        .bytes()
        .<Content>map(bytes -> new Content.Document(name, bytes))
        .orElse(TOO_LARGE);
  }
}
