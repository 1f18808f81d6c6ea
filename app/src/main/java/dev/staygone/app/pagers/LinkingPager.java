package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.alert.Alerts;
import dev.staygone.alert.Pager;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.internal.EnumNames;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds to each alert a link to the console screen where an operator can deal with it. */
public record LinkingPager(Pager pager, URI console) implements Pager {

  public static Pager added(Pager pager, @Nullable URI console) {
    return console == null ? pager : new LinkingPager(pager, console);
  }

  @Override
  public void send(Message message) {
    pager.send(message.withLink(console.resolve(screenFor(message)).toString()));
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return pager.diagnose();
  }

  private static String screenFor(Pager.Message message) {
    String source = "?source=" + URLEncoder.encode(message.subject(), UTF_8);
    return EnumNames.parse(Alerts.Kind.class, message.kind())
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
