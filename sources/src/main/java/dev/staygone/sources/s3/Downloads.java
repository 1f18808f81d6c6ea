package dev.staygone.sources.s3;

import static java.util.Objects.requireNonNull;

import dev.staygone.sources.paths.Scope;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/**
 * Asks about one batch of keys, a few at a time. It uses GET, since HEAD's errors give no cause.
 */
final class Downloads {
  /** The JDK keeps this many connections to a host alive. */
  private static final int AT_ONCE = 5;

  private final Client client;
  private final Selection selection;

  /** Bytes that may be in memory and not yet handed over. */
  private final Semaphore room = new Semaphore(Content.MAX_BYTES, true);

  private record Reply(String key, Answer answer) {}

  Downloads(Client client, Selection selection) {
    this.client = client;
    this.selection = selection;
  }

  void fetch(List<String> keys, BiConsumer<String, Answer> answers) {
    try {
      // Absence is evidence only in a bucket that we can still see.
      client.list(it -> it.prefix(selection.prefix()).maxKeys(1));
    } catch (Failure failure) {
      Answer unknown = new Answer.Unknown("the bucket cannot be listed: " + failure.reason());
      keys.forEach(key -> answers.accept(key, unknown));
      return;
    }
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, Downloads::daemon);
    try {
      CompletionService<Reply> replies = new ExecutorCompletionService<>(threads);
      for (String key : keys) {
        var unused =
            replies.submit(() -> new Reply(key, selection.takes(key) ? ask(key) : leftOut(key)));
      }
      for (int left = keys.size(); left > 0; left--) {
        Reply reply = replies.take().get();
        answers.accept(reply.key(), reply.answer());
        if (reply.answer() instanceof Answer.Present present
            && present.picture().content() instanceof Content.Document document) {
          room.release(document.bytes().length);
        }
      }
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    } catch (ExecutionException e) {
      throw Problem.of(requireNonNull(e.getCause()));
    } finally {
      threads.shutdownNow();
    }
  }

  private Answer ask(String key) throws InterruptedException {
    try (ResponseInputStream<GetObjectResponse> body = client.get(key)) {
      return read(key, body);
    } catch (IOException | SdkException e) {
      return new Answer.Unknown(Failure.broken().reason());
    } catch (Failure failure) {
      return switch (failure.code()) {
        case "NoSuchKey" -> Answer.GONE;
        case "AccessDenied" -> deniedOrHidden(key);
        case "InvalidObjectState" ->
            present(
                new Content.Unusable(
                    "The object is in an archive storage class, and must be restored to be read."),
                null);
        default -> new Answer.Unknown(failure.reason());
      };
    }
  }

  private Answer read(String key, ResponseInputStream<GetObjectResponse> body)
      throws IOException, InterruptedException {
    String etag = body.response().eTag();
    Long size = body.response().contentLength();
    if (etag == null || size == null) {
      body.abort();
      return new Answer.Unknown(Failure.notS3().reason());
    }
    String version = selection.version(etag, size);
    if (size > selection.maxBytes()) {
      body.abort();
      return present(
          new Content.Unusable(
              "The object has "
                  + size
                  + " bytes, and max_file_size allows "
                  + selection.maxBytes()
                  + "."),
          version);
    }
    int length = size.intValue();
    room.acquire(length);
    try {
      byte[] bytes = new byte[length];
      // The JDK ends a body that was cut short as it does a whole one.
      new DataInputStream(body).readFully(bytes);
      return present(new Content.Document(Scope.name(key), bytes), version);
    } catch (IOException | RuntimeException e) {
      room.release(length);
      throw e;
    }
  }

  /** S3 answers 403 for a missing key too, unless we may list the whole bucket. A listing tells. */
  private Answer deniedOrHidden(String key) {
    try {
      return isListed(key)
          .map(listed -> listed ? Answer.DENIED : Answer.GONE)
          .orElse(new Answer.Unknown("HTTP 403, and the listing was not conclusive"));
    } catch (Failure failure) {
      return new Answer.Unknown("HTTP 403, and the key cannot be listed: " + failure.reason());
    }
  }

  /** A key outside our filters is never read, and is gone only if a listing proves that. */
  private Answer leftOut(String key) {
    try {
      return isListed(key).orElse(true) ? Answer.EXCLUDED : Answer.GONE;
    } catch (Failure failure) {
      return Answer.EXCLUDED;
    }
  }

  private Optional<Boolean> isListed(String key) throws Failure {
    // A key sorts before every other that begins with it.
    ListObjectsV2Response page = client.list(it -> it.prefix(key).maxKeys(1));
    return page.contents().isEmpty() && page.isTruncated()
        ? Optional.empty()
        : Optional.of(page.contents().stream().anyMatch(object -> object.key().equals(key)));
  }

  private static Answer present(Content content, @Nullable String version) {
    return new Answer.Present(new Picture("", content, Map.of()), Readers.EVERYONE, version);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "staygone-s3");
    thread.setDaemon(true);
    return thread;
  }
}
