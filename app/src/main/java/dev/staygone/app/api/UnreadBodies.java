package dev.staygone.app.api;

import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Reads and discards the rest of a body after its request was answered. If the connection were
 * closed instead, a client that is still sending would get a broken pipe and never see the
 * response.
 */
final class UnreadBodies extends Handler.Wrapper {
  private static final long MOST_BYTES = 1L << 30;

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    // A client that sent "Expect: 100-continue" does not send its body after a refusal.
    if (request.getLength() == 0
        || request.getLength() > MOST_BYTES
        || request.getHeaders().contains(HttpHeader.EXPECT)) {
      return super.handle(request, response, callback);
    }
    Request keptOpen =
        new Request.Wrapper(request) {
          @Override
          public boolean consumeAvailable() {
            return true;
          }
        };
    return super.handle(
        keptOpen, response, Callback.from(() -> discard(request, callback), callback::failed));
  }

  private static void discard(Request request, Callback then) {
    for (Content.Chunk chunk; (chunk = request.read()) != null; ) {
      boolean over = chunk.isLast() || Content.Chunk.isFailure(chunk);
      chunk.release();
      if (over || Request.getContentBytesRead(request) > MOST_BYTES) {
        then.succeeded();
        return;
      }
    }
    request.demand(() -> discard(request, then));
  }
}
