package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.Alerts;
import dev.staygone.spi.Finding;
import dev.staygone.spi.Names;
import dev.staygone.spi.Pager;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each page the address of the console's screen on which it is dealt with. */
public record Links(Pager pager, URI console) implements Pager {

  public static Pager added(Pager pager, @Nullable URI console) {
    return console == null ? pager : new Links(pager, console);
  }

  @Override
  public void send(Page page) {
    pager.send(page.withLink(console.resolve(screenFor(page)).toString()));
  }

  @Override
  public List<Finding> examine() {
    return pager.examine();
  }

  private static String screenFor(Pager.Page page) {
    String source = "?source=" + URLEncoder.encode(page.subject(), UTF_8);
    return Names.parse(Alerts.Kind.class, page.kind())
        .map(
            kind ->
                switch (kind) {
                  case HALT -> "/halt" + source;
                  case PAUSE, RETURNED -> "/review" + source;
                  case ERASURE_AT_RISK, ERASURE_BREACH -> "/erasures";
                  default -> "/" + source;
                })
        .orElse("/");
  }
}
