package dev.staygone.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.app.operations.Installation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.function.Function;

/** A running API with a token for each role, and calls to it. */
final class Client {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final QuietLog log = new QuietLog();
  final int port;
  final Installation installation;

  Client(Home home, String sources) {
    this(home, sources, Installation::inlineOperations);
  }

  Client(Home home, String sources, Function<Installation, AppOperations> served) {
    home.configure(
        "sources: " + sources,
        "tokens:",
        token("admin", "operator"),
        token("job", "writer"),
        token("app", "reader"),
        token("indexer", "reader, unrestricted: true"),
        token("narrow", "writer, sources: [catalog]"));
    installation = home.open();
    port = home.own(new ApiServer(served.apply(installation), log)).start("127.0.0.1", 0);
  }

  private static String token(String name, String role) {
    return "  %s: {secret: %s, role: %s}".formatted(name, secret(name), role);
  }

  static String secret(String name) {
    return name + "-0123456789abcdef";
  }

  /** A body is JSON with single quotes, and null for a GET. */
  HttpResponse<String> send(String who, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    if (who != null) {
      request.header("Authorization", "Bearer " + secret(who));
    }
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  JsonNode json(int status, String who, String path, String body, String... headers) {
    HttpResponse<String> response = send(who, path, body, headers);
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(status);
    return Home.parse(response.body());
  }

  /** Sends the head of a batch and the start of its body, and leaves the connection open. */
  Socket beginBatch(long length, String start) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket
        .getOutputStream()
        .write(
            "POST /api/v1/sources/catalog/batches HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(secret("job"), length, start)
                .getBytes(UTF_8));
    return socket;
  }
}
