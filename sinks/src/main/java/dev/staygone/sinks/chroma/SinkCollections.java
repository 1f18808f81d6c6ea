package dev.staygone.sinks.chroma;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The two collections of a managed sink. Fences have their own, because every row needs a vector
 * and would turn up in searches.
 */
record SinkCollections(ChromaCollection chunks, ChromaCollection fences) {
  private static final String FENCES = ".staygone-fences";
  private static final String LEDGER = "staygone_ledger";
  private static final String DIMENSIONS = "staygone_dimensions";
  private static final String BATCH = "staygone_batch";

  static boolean holdsFences(CollectionName name) {
    return name.collection().endsWith(FENCES);
  }

  /** Creates whichever is missing, and checks that both are this ledger's. */
  static SinkCollections claim(
      ChromaApi api, CollectionName name, String ledgerId, VectorSpace space) {
    Optional<ChromaCollection> chunks = api.find(name);
    Optional<ChromaCollection> fences = api.find(fencesOf(name));
    Stream.concat(chunks.stream(), fences.stream()).forEach(found -> checkOwner(found, ledgerId));
    SinkCollections both =
        new SinkCollections(
            chunks.orElseGet(
                () ->
                    api.create(
                        name,
                        Map.of(LEDGER, ledgerId, DIMENSIONS, space.dimensions()),
                        Map.of("space", "cosine"))),
            // Nothing searches these, so their graph can be cheap.
            fences.orElseGet(
                () ->
                    api.create(
                        fencesOf(name),
                        Map.of(LEDGER, ledgerId),
                        Map.of("ef_construction", 8, "max_neighbors", 4))));
    both.checkOwner(ledgerId);
    return both;
  }

  static SinkCollections existing(ChromaApi api, CollectionName name) {
    return new SinkCollections(api.existing(name), api.existing(fencesOf(name)));
  }

  /** The ledger that the collections belong to. It creates nothing. */
  static Optional<String> owner(ChromaApi api, CollectionName name) {
    return api.find(name).or(() -> api.find(fencesOf(name))).map(SinkCollections::ownerOf);
  }

  String identity() {
    return chunks.id() + "/" + fences.id();
  }

  void checkOwner(String ledgerId) {
    checkOwner(chunks, ledgerId);
    checkOwner(fences, ledgerId);
  }

  void checkSize(VectorSpace space) {
    int size = chunks.metadata().path(DIMENSIONS).asInt();
    if (size != space.dimensions()) {
      throw Problem.badInput(
          "The collection '%s' holds vectors of %d dimensions, and the embeddings have %d."
              .formatted(chunks.name(), size, space.dimensions()),
          "Add a second sink with a new collection, which the next sync fills while this one still gets deletions. Or delete this collection.",
          new Sink.WrongSize(identity()));
    }
  }

  long latestBatch() {
    return fences.metadata().path(BATCH).asLong();
  }

  void markBatch(long batch) {
    if (batch > latestBatch()) {
      fences.replaceMetadata(fences.metadata().<ObjectNode>deepCopy().put(BATCH, batch));
    }
  }

  private static CollectionName fencesOf(CollectionName name) {
    return name.sibling(name.collection() + FENCES);
  }

  private static void checkOwner(ChromaCollection collection, String ledgerId) {
    if (!ownerOf(collection).equals(ledgerId)) {
      throw Problem.badInput(
          "The collection '%s' belongs to another ledger.".formatted(collection.name()),
          "Name a new collection, or delete this one. The next sync fills it from the ledger.");
    }
  }

  private static String ownerOf(ChromaCollection collection) {
    String owner = collection.metadata().path(LEDGER).asText();
    if (owner.isEmpty()) {
      throw Problem.badInput(
          "The collection '%s' was not created by Staygone.".formatted(collection.name()),
          "Name a new collection or, to audit this one, add managed: false");
    }
    return owner;
  }
}
