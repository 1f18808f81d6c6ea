package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.internal.Units;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Posts JSON to one URL. The URL may be a secret, so no error quotes it or carries a cause. */
final class Poster {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final String BAD_TLS = "has a TLS certificate or protocol that was not accepted";
  private static final String CONNECTION = "connection";
  private static final String TRY_IT = "To send a trial page, run: staygone alerts test";

  /** Made on the first page, since most commands send none. It follows no redirect. */
  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  private final HttpRequest template;
  private final Duration timeout;

  Poster(HttpRequest template, Duration timeout) {
    this.template = template;
    this.timeout = timeout;
  }

  /** Takes the URL that {@code url} gave, and reads the {@code headers} beside it. */
  static Poster to(URI url, Settings settings) {
    if (url.getRawUserInfo() != null) {
      throw settings.wrong(
          "url",
          "holds a user name or password, which would not be sent",
          "Send the credential as a header: headers: {Authorization: ...}");
    }
    if (url.getPort() > 65_535) {
      throw settings.wrong("url", "has a port over 65535", "Correct the port.");
    }
    HttpRequest.Builder template =
        HttpRequest.newBuilder(url)
            .header("Content-Type", "application/json")
            .header("User-Agent", "Staygone");
    Settings headers = settings.sectionOrEmpty("headers");
    for (String name : headers.keys()) {
      try {
        template.setHeader(name, headers.required(name, "value").strip());
      } catch (IllegalArgumentException e) {
        throw headers.wrong(
            name,
            "is not a header that can be sent",
            "Keep it to one line of ASCII, and leave out Host, Connection and Content-Length.");
      }
    }
    return new Poster(template.build(), TIMEOUT);
  }

  void post(JsonNode json) {
    post(json.toString().getBytes(UTF_8), Map::of);
  }

  /** Returns once the service has answered 2xx. The headers are made afresh for each attempt. */
  void post(byte[] json, Supplier<Map<String, String>> headers) {
    RetryPolicy<Integer> retries =
        RetryPolicy.<Integer>builder()
            .handle(IOException.class)
            .handleResultIf(status -> status == 408 || status == 429 || status >= 500)
            .withMaxAttempts(3)
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(1))
            .build();
    int status;
    try {
      status = Failsafe.with(retries).get(() -> attempt(json, headers.get()));
    } catch (FailsafeException e) {
      if (e.getCause() instanceof InterruptedException) {
        throw Problem.interrupted();
      }
      throw failed(
          e.getCause() instanceof HttpTimeoutException
              ? "did not answer within " + Units.format(timeout)
              : e.getCause() instanceof SSLException ? BAD_TLS : "could not be reached");
    }
    if (status / 100 != 2) {
      throw failed("answered HTTP " + status);
    }
  }

  private int attempt(byte[] json, Map<String, String> headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(template, (name, value) -> true)
            .timeout(timeout)
            .POST(HttpRequest.BodyPublishers.ofByteArray(json));
    headers.forEach(request::setHeader);
    HttpResponse<InputStream> response =
        Shared.CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    // The status says it all, and a body that never ends must not hold the command up.
    response.body().close();
    return response.statusCode();
  }

  /** Connects and sends nothing, since some services take any request for an event. */
  List<DoctorFinding> examine() {
    URI url = template.uri();
    boolean secure = url.getScheme().equalsIgnoreCase("https");
    ProxySelector proxies = ProxySelector.getDefault();
    if (proxies != null && !proxies.select(url).contains(Proxy.NO_PROXY)) {
      return List.of(
          new DoctorFinding(
              CONNECTION,
              DoctorFinding.Grade.WARNING,
              "It is behind a proxy, so it was not tried.",
              TRY_IT));
    }
    int millis = (int) timeout.toMillis();
    try (Socket socket = secure ? SSLSocketFactory.getDefault().createSocket() : new Socket()) {
      socket.setSoTimeout(millis);
      socket.connect(
          new InetSocketAddress(
              url.getHost(), url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80),
          millis);
      if (socket instanceof SSLSocket tls) {
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        tls.startHandshake();
      }
    } catch (IOException e) {
      throw Problem.failed(
          "The pager " + (e instanceof SSLException ? BAD_TLS : "could not be reached") + ".",
          "Check its settings under 'alerts', and that the service is up.");
    }
    return List.of(
        new DoctorFinding(
            CONNECTION,
            DoctorFinding.Grade.OK,
            "It takes connections. Only a page can show that it takes the credentials.",
            TRY_IT));
  }

  private static Problem failed(String what) {
    return Problem.failed(
        "The pager " + what + ".",
        "Check its settings under 'alerts', and that the service is up. The page will be sent again.");
  }
}
