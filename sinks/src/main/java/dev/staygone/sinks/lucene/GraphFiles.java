package dev.staygone.sinks.lucene;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.IOUtils;

/**
 * The HNSW graphs in an index's folder. Each is a file that covers a range of one segment's rows in
 * one space. No commit names them, so they are built without the write lock, and the rows that have
 * none are scanned. A graph is made from its own segment alone, and goes when that segment does.
 */
final class GraphFiles {
  /** Held by whoever builds or removes graphs. */
  static final String LOCK = "graph.lock";

  private static final String PREFIX = "graph-";

  private final Directory directory;
  private final List<String> names;

  GraphFiles(Directory directory) throws IOException {
    this.directory = directory;
    this.names = Stream.of(directory.listAll()).filter(name -> name.startsWith(PREFIX)).toList();
  }

  /** Opens the graphs that cover a segment from its first row on, without a gap. */
  List<Graph> open(LeafReader segment, Vectors vectors) throws IOException {
    List<Graph> graphs = new ArrayList<>();
    try {
      for (String name = name(segment, vectors, 0);
          names.contains(name);
          name = name(segment, vectors, Graph.endOf(graphs))) {
        graphs.add(Graph.open(directory, name, vectors.dimensions()));
      }
    } catch (NoSuchFileException | CorruptIndexException | EOFException e) {
      // Just removed, or damaged. Its rows are scanned until it is built again.
      return graphs;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(graphs);
      throw e;
    }
    return graphs;
  }

  /** Replaces the graph that starts at the same row, whole or not at all. */
  void save(LeafReader segment, Vectors vectors, GraphDraft draft) throws IOException {
    String name = name(segment, vectors, draft.from());
    String unfinished = name + ".tmp";
    IOUtils.deleteFilesIgnoringExceptions(directory, unfinished);
    try {
      try (IndexOutput out = directory.createOutput(unfinished, IOContext.DEFAULT)) {
        Graph.write(draft, out);
      }
      directory.sync(List.of(unfinished));
      directory.rename(unfinished, name);
    } finally {
      IOUtils.deleteFilesIgnoringExceptions(directory, unfinished);
    }
  }

  /** The files whose segment is gone. They still hold its vectors. */
  List<String> orphans() throws IOException {
    if (names.isEmpty()) {
      return names;
    }
    List<String> current = committedPrefixes();
    return names.stream().filter(name -> current.stream().noneMatch(name::startsWith)).toList();
  }

  void removeOrphans() throws IOException {
    IOUtils.deleteFiles(directory, orphans());
    // Or a power cut could bring one back after an erasure's receipt.
    directory.syncMetaData();
  }

  boolean isCommitted(LeafReader segment) throws IOException {
    return committedPrefixes().contains(prefix(segment));
  }

  private List<String> committedPrefixes() throws IOException {
    return SegmentInfos.readLatestCommit(directory).asList().stream()
        .map(segment -> prefix(segment.info))
        .toList();
  }

  private static String name(LeafReader segment, Vectors vectors, int from) {
    return prefix(segment) + vectors.id() + "-" + from;
  }

  private static String prefix(LeafReader segment) {
    return prefix(((SegmentReader) segment).getSegmentInfo().info);
  }

  /** By the segment's ID, since a rebuilt or restored index uses the same names again. */
  private static String prefix(SegmentInfo segment) {
    return PREFIX + HexFormat.of().formatHex(segment.getId()) + "-";
  }
}
