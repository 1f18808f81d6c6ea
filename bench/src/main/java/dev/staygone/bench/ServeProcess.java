package dev.staygone.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.json.Json;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code serve} in a process of its own, so that the memory measured is the service's alone. */
final class ServeProcess implements AutoCloseable {

  private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String secret;
  private final Process process;
  private final String api;

  /** Serves the config in this folder. The secret is that of an operator's token. */
  ServeProcess(Path folder, String secret) {
    this(folder, secret, 128);
  }

  ServeProcess(Path folder, String secret, int heapMib) {
    this.secret = secret;
    try {
      process = Product.start(folder, heapMib, "serve", "--port=0");
      String listening = process.inputReader(UTF_8).readLine();
      if (listening == null) {
        throw new IllegalStateException(
            "serve did not start: " + Files.readString(folder.resolve("serve.log")));
      }
      api = listening.substring(listening.indexOf("http")) + "/api/v1";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode get(String path) {
    return send(request(path).build());
  }

  JsonNode post(String path, Object body) {
    return send(
        request(path)
            .header("Idempotency-Key", UUID.randomUUID().toString())
            .POST(HttpRequest.BodyPublishers.ofString(Json.text(body)))
            .build());
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(api + path))
        .header("Authorization", "Bearer " + secret);
  }

  /** Nothing is sent twice, so even a 503 fails the benchmark. */
  private JsonNode send(HttpRequest request) {
    try {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != 200) {
        throw new IllegalStateException(
            request + " got " + response.statusCode() + ": " + response.body());
      }
      return Json.MAPPER.readTree(response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  /** The heap is measured after a full collection. */
  record Memory(double liveHeapMib, double residentMib) {}

  Memory memory() {
    String pid = String.valueOf(process.pid());
    long residentKib = Long.parseLong(output("ps", "-o", "rss=", "-p", pid).strip());
    Matcher live =
        LIVE_BYTES.matcher(
            output(Product.TOOLS.resolve("jcmd").toString(), pid, "GC.class_histogram"));
    if (!live.find()) {
      throw new IllegalStateException("jcmd could not measure the heap");
    }
    return new Memory(Long.parseLong(live.group(1)) / 1024.0 / 1024, residentKib / 1024.0);
  }

  private static String output(String... command) {
    try (InputStream out = new ProcessBuilder(command).start().getInputStream()) {
      return new String(out.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
