package dev.staygone.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards a loopback port to a test server, and can be unplugged. */
public final class Cable implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final URI server;
  private volatile boolean plugged = true;

  public Cable(URI server) throws IOException {
    this.server = server;
    threads.execute(this::accept);
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  public int port() {
    return listener.getLocalPort();
  }

  public void plug(boolean in) throws IOException {
    plugged = in;
    if (!in) {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket near = listener.accept();
        if (plugged) {
          Socket far = new Socket(server.getHost(), server.getPort());
          threads.execute(() -> forward(near, far));
          threads.execute(() -> forward(far, near));
        } else {
          near.close();
        }
      }
    } catch (IOException closed) {
      // Nothing is forwarded any more, which the next request reports.
    }
  }

  private void forward(Socket from, Socket to) {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException cut) {
      // Both ends see the connection close.
    } finally {
      sockets.remove(from);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    plug(false);
    threads.shutdown();
  }
}
