package dev.staygone.sources.mediawiki;

import dev.staygone.sources.web.RequiredFields;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Settings;
import dev.staygone.spi.internal.Cooldown;
import java.net.HttpCookie;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Signs in with a bot password, and holds the cookies in memory. */
final class BotLogin {
  /** By default, five wrong passwords in five minutes lock the account out. */
  private static final Duration REST_AFTER_REFUSAL = Duration.ofSeconds(90);

  private final String username;
  private final String password;
  private final Clock clock;
  private Map<String, String> headers = Map.of();
  private final Cooldown rest = new Cooldown();

  /** Posts a form to the API. */
  interface Poster {
    Response post(Map<String, String> fields, String cookies) throws UnusableReply;
  }

  BotLogin(Settings settings, Clock clock) {
    this.username = settings.required("username", "Account@staygone");
    this.password = settings.required("password", "\"${WIKI_BOT_PASSWORD}\"");
    this.clock = clock;
  }

  synchronized Map<String, String> headers(Poster poster) throws UnusableReply {
    if (headers.isEmpty()) {
      headers = Map.of("Cookie", signIn(poster));
    }
    return headers;
  }

  synchronized void forget(Map<String, String> rejected) {
    if (headers.equals(rejected)) {
      headers = Map.of();
    }
  }

  private String signIn(Poster poster) throws UnusableReply {
    if (!rest.isOver(clock.instant())) {
      throw refusal();
    }
    Map<String, String> jar = new LinkedHashMap<>();
    Response first = poster.post(Map.of("action", "query", "meta", "tokens", "type", "login"), "");
    String token = RequiredFields.text(ActionApi.read(first), "/query/tokens/logintoken");
    Response second =
        poster.post(
            Map.of("action", "login", "lgname", username, "lgpassword", password, "lgtoken", token),
            keep(first, jar));
    if (!RequiredFields.text(ActionApi.read(second), "/login/result").equals("Success")) {
      rest.start(clock.instant(), REST_AFTER_REFUSAL);
      throw refusal();
    }
    return keep(second, jar);
  }

  /** Adds a response's cookies to the jar, and returns all of them as a header's value. */
  private static String keep(Response response, Map<String, String> jar) throws UnusableReply {
    try {
      for (String header : response.headers().allValues("Set-Cookie")) {
        for (HttpCookie cookie : HttpCookie.parse(header)) {
          jar.compute(
              cookie.getName(),
              (name, old) -> cookie.hasExpired() ? null : name + "=" + cookie.getValue());
        }
      }
    } catch (IllegalArgumentException e) {
      throw new UnusableReply(
          "a malformed cookie", "Check for a proxy that alters the wiki's replies.");
    }
    return String.join("; ", jar.values());
  }

  private static UnusableReply refusal() {
    return new UnusableReply(
        "the wiki refused the sign-in",
        "Check username and password against Special:BotPasswords. Changing the account's own password ends its bot passwords.");
  }
}
