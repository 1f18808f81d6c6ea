package dev.staygone.content;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The messages between a {@link ParserProcess} and its {@link ParserMain}. */
final class ParserProtocol {
  @SuppressWarnings("ArrayRecordComponent") // Avoids copying a whole document.
  record Request(DocumentFormat format, byte[] bytes) {}

  private static final int GREETING = 0x53746179;

  /** Sent in place of the number of chunks if the document is unreadable. */
  private static final int REFUSED = -1;

  private ParserProtocol() {}

  static void writeGreeting(DataOutputStream out) throws IOException {
    out.writeInt(GREETING);
    out.flush();
  }

  static void readGreeting(DataInputStream in) throws IOException {
    if (in.readInt() != GREETING) {
      throw new IOException("The process did not start as a parser.");
    }
  }

  static void writeRequest(DataOutputStream out, Request request) throws IOException {
    out.writeUTF(request.format().name());
    out.writeInt(request.bytes().length);
    out.write(request.bytes());
    out.flush();
  }

  static Request readRequest(DataInputStream in) throws IOException {
    DocumentFormat format = DocumentFormat.valueOf(in.readUTF());
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new Request(format, bytes);
  }

  static void writeChunks(DataOutputStream out, List<String> chunks) throws IOException {
    out.writeInt(chunks.size());
    for (String chunk : chunks) {
      out.writeUTF(chunk);
    }
    out.flush();
  }

  static void writeFailure(DataOutputStream out, UnreadableReason reason) throws IOException {
    out.writeInt(REFUSED);
    out.writeUTF(reason.name());
    out.flush();
  }

  /** Returns the chunks, or throws {@link UnreadableDocument}. */
  static List<String> readAnswer(DataInputStream in) throws IOException {
    int count = in.readInt();
    if (count == REFUSED) {
      throw new UnreadableDocument(UnreadableReason.valueOf(in.readUTF()));
    }
    List<String> chunks = new ArrayList<>();
    while (chunks.size() < count) {
      chunks.add(in.readUTF());
    }
    return Collections.unmodifiableList(chunks);
  }
}
