package dev.staygone.testkit.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A server on loopback that notes each call, and lets a test put a fault in place of a reply. */
public final class Loopback implements AutoCloseable {
  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final Function<Call, Reply> service;
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile Function<Call, @Nullable Reply> fault = call -> null;

  /**
   * A call's query includes the fields of a form, and a repeated name's values are joined by
   * commas. A reply's header is sent once for each line of its value.
   */
  public Loopback(Function<Call, Reply> service) {
    this.service = service;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  static String form(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Sees each call first, and gives the reply to send instead, or null for the true one. */
  public void fault(Function<Call, @Nullable Reply> fault) {
    this.fault = fault;
  }

  /** Answers everything with 503, or ends every fault. */
  public void reachable(boolean reachable) {
    fault(call -> reachable ? null : Reply.status(503));
  }

  public List<Call> calls() {
    return List.copyOf(calls);
  }

  public void forgetCalls() {
    calls.clear();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Call call = read(exchange);
      calls.add(call);
      Reply reply = Objects.requireNonNullElseGet(fault.apply(call), () -> service.apply(call));
      byte[] body = reply.body().getBytes(UTF_8);
      reply
          .headers()
          .forEach(
              (name, value) -> exchange.getResponseHeaders().put(name, value.lines().toList()));
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Call read(HttpExchange exchange) throws IOException {
    URI target = exchange.getRequestURI();
    String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Map<String, String> query = new LinkedHashMap<>();
    for (String pair : (target.getRawQuery() + "&" + form).split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        query.merge(parts[0], URLDecoder.decode(parts[1], UTF_8), (one, next) -> one + "," + next);
      }
    }
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, all) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", all)));
    return new Call(
        Call.Kind.OTHER, target.getPath(), target, query, headers, form, System.nanoTime());
  }
}
