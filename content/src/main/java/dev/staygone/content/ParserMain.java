package dev.staygone.content;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * The program that a {@link ParserProcess} runs. It ends with its parent, or after a while with no
 * work.
 */
final class ParserMain {
  private static final Duration IDLE_TIME = Duration.ofSeconds(30);

  private static final DataOutputStream ANSWERS =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));

  private ParserMain() {}

  /** The arguments are the command that runs Tesseract, where it is installed. */
  public static void main(String[] args) {
    serve(
        request ->
            Parsers.blocks(
                request.format(),
                request.bytes(),
                new Ocr(List.of(args), ParserMain::reportProgress)));
  }

  private static void reportProgress() {
    try {
      ParserProtocol.writeProgress(ANSWERS);
    } catch (IOException e) {
      halt();
    }
  }

  private static void halt() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }

  static void serve(Function<ParserProtocol.Request, List<Block>> parser) {
    System.setOut(System.err);
    BlockingQueue<ParserProtocol.Request> requests = new SynchronousQueue<>();
    // A separate thread reads requests, so it notices the parent's exit even if a parser hangs.
    new Thread(() -> listen(requests)).start();
    try {
      ParserProtocol.writeGreeting(ANSWERS);
      ParserProtocol.Request request;
      while ((request = requests.poll(IDLE_TIME.toSeconds(), TimeUnit.SECONDS)) != null) {
        answer(parser, request, ANSWERS);
      }
    } catch (IOException | InterruptedException e) {
      // The parent has exited.
    } finally {
      halt();
    }
  }

  private static void listen(BlockingQueue<ParserProtocol.Request> requests) {
    try {
      DataInputStream in = new DataInputStream(System.in);
      while (true) {
        requests.put(ParserProtocol.readRequest(in));
      }
    } catch (IOException | InterruptedException e) {
      // The parent has exited.
    } finally {
      halt();
    }
  }

  private static void answer(
      Function<ParserProtocol.Request, List<Block>> parser,
      ParserProtocol.Request request,
      DataOutputStream answers)
      throws IOException {
    try {
      ParserProtocol.writeBlocks(answers, parser.apply(request));
    } catch (UnreadableDocument document) {
      ParserProtocol.writeFailure(answers, document.reason());
    } catch (StackOverflowError e) {
      ParserProtocol.writeFailure(answers, UnreadableReason.TOO_DEEP);
    }
  }
}
