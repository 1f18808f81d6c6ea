package dev.staygone.sources.msgraph;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.drives.Catalogue;
import dev.staygone.sources.drives.Drives;
import dev.staygone.sources.drives.Replies;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Asks Graph about records by their IDs. */
record Probe(Graph graph, Coverage coverage, Permissions permissions) implements Catalogue {
  private static final Settled GONE = new Settled(Answer.GONE);
  private static final Settled EXCLUDED = new Settled(Answer.EXCLUDED);

  @Override
  public int batchSize() {
    return JsonBatch.SIZE;
  }

  @Override
  public Map<String, Sighting> look(List<String> ids, BooleanSupplier giveUp) throws Unexpected {
    Map<String, Sighting> sightings = new HashMap<>();
    List<Address> addresses = new ArrayList<>();
    ids.forEach(
        id -> Address.of(id).ifPresentOrElse(addresses::add, () -> sightings.put(id, EXCLUDED)));
    Map<Part, Settled> outside =
        outside(
            addresses.stream().map(Address::part).filter(part -> !coverage.wasFound(part)).toList(),
            EXCLUDED,
            giveUp);
    List<Address> inside =
        addresses.stream().filter(address -> !outside.containsKey(address.part())).toList();
    List<Address> unseen = new ArrayList<>();
    graph
        .batches()
        .get(inside, address -> address.part().object(address.graphId()), giveUp)
        .forEach(
            (address, response) -> {
              if (isAbsent(response)
                  || (address.part() instanceof Drive && Graph.denies(response))) {
                unseen.add(address);
                sightings.put(
                    address.id(), response.status() == 404 ? GONE : new Settled(Answer.DENIED));
              } else {
                sightings.put(address.id(), sighting(address, response));
              }
            });
    Map<Part, Settled> lost = lost(unseen.stream().map(Address::part).distinct().toList(), giveUp);
    overrule(sightings, unseen, lost);
    overrule(sightings, addresses, outside);
    return sightings;
  }

  @Override
  public Map<String, Readers> readers(List<String> files, BooleanSupplier giveUp)
      throws Unexpected {
    Map<String, Readers> readers = new HashMap<>();
    items(files, "/permissions", giveUp)
        .forEach(
            (file, first) ->
                Replies.attempt(() -> permissions.read((Drive) file.part(), first, giveUp))
                    .ifPresent(found -> readers.put(file.id(), found)));
    return readers;
  }

  @Override
  public Map<String, Optional<String>> parents(List<String> folders, BooleanSupplier giveUp)
      throws Unexpected {
    Map<String, Optional<String>> parents = new HashMap<>();
    items(folders, "?$select=id,parentReference", giveUp)
        .forEach(
            (folder, response) -> {
              if (Graph.denies(response)) {
                parents.put(folder.id(), Optional.empty());
              } else {
                Replies.attempt(() -> parentOf(folder.part(), about(folder, response)))
                    .ifPresent(parent -> parents.put(folder.id(), parent));
              }
            });
    return parents;
  }

  private Map<Address, Response> items(List<String> ids, String rest, BooleanSupplier giveUp)
      throws Unexpected {
    return graph
        .batches()
        .get(
            ids.stream().flatMap(id -> Address.of(id).stream()).toList(),
            address -> ((Drive) address.part()).item(address.graphId()) + rest,
            giveUp);
  }

  /** The answer for all that is in each of these parts, where the config no longer covers it. */
  private Map<Part, Settled> outside(List<Part> parts, Settled answer, BooleanSupplier giveUp) {
    Map<Part, Settled> outside = new HashMap<>();
    if (!parts.isEmpty()) {
      Drives.Roll roll = coverage.roll(giveUp);
      parts.stream()
          .filter(part -> !roll.names().contains(part.path()))
          .forEach(part -> outside.put(part, roll.failure().map(Settled::unknown).orElse(answer)));
    }
    return outside;
  }

  /**
   * The answer in place of a 404 or a 403, for each of these parts that the app cannot see into.
   */
  private Map<Part, Settled> lost(List<Part> parts, BooleanSupplier giveUp) throws Unexpected {
    Map<Part, Settled> lost = new HashMap<>();
    graph
        .batches()
        .get(parts, Part::proof, giveUp)
        .forEach(
            (part, response) -> {
              try {
                JsonNode proof = Graph.json(response);
                if (!proof.has("id") && !proof.has("value")) {
                  throw Replies.lacks("id");
                }
              } catch (Unexpected e) {
                lost.put(
                    part,
                    new Settled(
                        new Answer.Unknown(
                            "its drive or directory is out of sight too: " + e.reason())));
              }
            });
    // A library is gone if its site still answers, and no longer has it.
    lost.putAll(
        outside(
            lost.keySet().stream().filter(part -> !coverage.names(part)).toList(), GONE, giveUp));
    return lost;
  }

  private static void overrule(
      Map<String, Sighting> sightings, List<Address> addresses, Map<Part, Settled> byPart) {
    for (Address address : addresses) {
      Settled settled = byPart.get(address.part());
      if (settled != null) {
        sightings.put(address.id(), settled);
      }
    }
  }

  private static boolean isAbsent(Response response) {
    return Graph.says(response, 404, "itemNotFound")
        || Graph.says(response, 404, "Request_ResourceNotFound");
  }

  private Sighting sighting(Address address, Response response) {
    try {
      JsonNode object = about(address, response);
      if (address.part() instanceof Directory directory) {
        Picture picture =
            new Picture(
                Replies.text(object, "displayName"),
                new Content.Text(directory.text(object)),
                Map.of());
        return new Settled(
            new Answer.Present(
                picture, Readers.only("tenant:" + graph.tenant()), directory.version(object)));
      }
      Drive drive = (Drive) address.part();
      if (drive.isRemoved(object)) {
        return new Settled(Answer.TRASHED);
      }
      // Read first, so that a reply with next to nothing in it does not pass for a folder.
      String name = Replies.text(object, "name");
      String eTag = Replies.text(object, "eTag");
      return coverage.mirrors(object)
          ? new File(
              name,
              Replies.optionalText(object, "webUrl"),
              eTag,
              drive.path(),
              parentOf(drive, object),
              giveUp -> new Downloads(graph).get(drive, object, giveUp))
          : EXCLUDED;
    } catch (Unexpected e) {
      return Settled.unknown(e);
    }
  }

  private static JsonNode about(Address address, Response response) throws Unexpected {
    JsonNode object = Graph.json(response);
    if (!address.part().recordId(Replies.id(object, "id")).equals(address.id())) {
      throw Replies.malformed("an answer about another record");
    }
    return object;
  }

  /** The reference names the drive too, but not always in one spelling. */
  private static Optional<String> parentOf(Part drive, JsonNode item) throws Unexpected {
    return Replies.optionalText(item.path("parentReference"), "id").map(drive::recordId);
  }
}
