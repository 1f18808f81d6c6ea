package dev.staygone.sinks.chroma;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Stands before a server, to see requests and to act before chosen ones. */
final class ChromaRelay implements AutoCloseable {
  final List<String> tokens = new CopyOnWriteArrayList<>();

  /** Runs before a request is passed on, given its path and body. */
  volatile Consumer<String> before = request -> {};

  private final HttpServer server;

  ChromaRelay(String target) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> pass(exchange, target));
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Acts once, before the first request that has this text. */
  void before(String text, Runnable action) {
    before =
        request -> {
          if (request.contains(text)) {
            before = later -> {};
            action.run();
          }
        };
  }

  private void pass(HttpExchange exchange, String target) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    tokens.add(
        exchange.getRequestHeaders().getFirst("Authorization")
            + ", "
            + exchange.getRequestHeaders().getFirst("X-Chroma-Token"));
    before.accept(exchange.getRequestURI() + " " + body);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
            .header("Content-Type", "application/json")
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<byte[]> response =
        TestCollection.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(response.statusCode(), 0);
    exchange.getResponseBody().write(response.body());
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
