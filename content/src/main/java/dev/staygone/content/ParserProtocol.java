package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  /** Sent in place of the number of blocks if the document is unreadable. */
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

  /** Says that the parser starts on a scanned page, for which it gets its time again. */
  static void writeProgress(DataOutputStream out) throws IOException {
    out.writeBoolean(true);
    out.flush();
  }

  /** Returns false once the answer follows. */
  static boolean readProgress(DataInputStream in) throws IOException {
    return in.readBoolean();
  }

  static void writeBlocks(DataOutputStream out, List<Block> blocks) throws IOException {
    out.writeBoolean(false);
    out.writeInt(blocks.size());
    for (Block block : blocks) {
      byte[] text = block.text().getBytes(UTF_8);
      out.writeUTF(block.kind().name());
      out.writeInt(text.length);
      out.write(text);
      out.writeInt(block.level());
      out.writeInt(block.page());
    }
    out.flush();
  }

  static void writeFailure(DataOutputStream out, UnreadableReason reason) throws IOException {
    out.writeBoolean(false);
    out.writeInt(REFUSED);
    out.writeUTF(reason.name());
    out.flush();
  }

  /** Returns the blocks, or throws {@link UnreadableDocument}. */
  static List<Block> readAnswer(DataInputStream in) throws IOException {
    int count = in.readInt();
    if (count == REFUSED) {
      throw new UnreadableDocument(UnreadableReason.valueOf(in.readUTF()));
    }
    List<Block> blocks = new ArrayList<>();
    while (blocks.size() < count) {
      Block.Kind kind = Block.Kind.valueOf(in.readUTF());
      byte[] text = new byte[in.readInt()];
      in.readFully(text);
      blocks.add(new Block(kind, new String(text, UTF_8), in.readInt(), in.readInt()));
    }
    return Collections.unmodifiableList(blocks);
  }
}
