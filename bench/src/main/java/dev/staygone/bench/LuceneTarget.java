package dev.staygone.bench;

import dev.staygone.sinks.lucene.LuceneSinkType;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.internal.EnumNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** A Lucene index, loaded with an ID and a text for each chunk, and committed once. */
record LuceneTarget(Path folder) implements Target {
  @Override
  public SinkType type() {
    return new LuceneSinkType();
  }

  @Override
  public Map<String, ?> settings(Place place) {
    return Map.of("path", path(place).toString());
  }

  @Override
  public List<Load> load(List<Item> items) {
    try (Directory directory = FSDirectory.open(path(Place.PLAIN))) {
      long start = System.nanoTime();
      try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig())) {
        for (Item item : items) {
          for (String chunk : item.chunks()) {
            writer.addDocument(
                List.of(
                    new StringField("id", item.id(), Field.Store.YES),
                    new TextField("text", chunk, Field.Store.YES)));
          }
        }
      }
      long nanos = System.nanoTime() - start;
      try (DirectoryReader reader = DirectoryReader.open(directory)) {
        Target.requireCount(reader.numDocs(), Target.chunksIn(items));
      }
      return List.of(new Load("one commit", nanos));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path path(Place place) {
    return folder.resolve(EnumNames.of(place));
  }

  /** The folder goes with the round. */
  @Override
  public void close() {}
}
