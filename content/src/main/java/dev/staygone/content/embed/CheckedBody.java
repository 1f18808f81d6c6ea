package dev.staygone.content.embed;

import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import org.jspecify.annotations.Nullable;

/**
 * A request body that runs a check just before it is sent. Connecting can take long, and a record
 * may be erased meanwhile.
 */
final class CheckedBody implements HttpRequest.BodyPublisher {
  private final HttpRequest.BodyPublisher bytes;
  private final Runnable check;
  private volatile @Nullable RuntimeException checkFailure;

  CheckedBody(byte[] json, Runnable check) {
    this.bytes = HttpRequest.BodyPublishers.ofByteArray(json);
    this.check = check;
  }

  @Override
  public long contentLength() {
    return bytes.contentLength();
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> connection) {
    try {
      check.run();
    } catch (RuntimeException e) {
      checkFailure = e;
      var nothing = new SubmissionPublisher<ByteBuffer>(Runnable::run, 1);
      nothing.closeExceptionally(e);
      nothing.subscribe(connection);
      return;
    }
    bytes.subscribe(connection);
  }

  void throwIfWithheld() {
    RuntimeException thrown = checkFailure;
    if (thrown != null) {
      throw thrown;
    }
  }
}
