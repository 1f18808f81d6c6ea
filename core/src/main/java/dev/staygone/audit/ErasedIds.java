package dev.staygone.audit;

import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A snapshot of the erased keys, for hiding erased IDs in an audit's output. */
public final class ErasedIds {
  private final Map<SourceLedger, ErasedKeys> erased = new LinkedHashMap<>();

  /** Covers every source, since a store may hold the records of several. */
  public ErasedIds(Ledger ledger) {
    ledger.sources().forEach(source -> erased.put(source, new ErasedKeys(source)));
    erased.values().removeIf(ErasedKeys::isEmpty);
  }

  /** The record's key, if the ID was erased, and otherwise the ID. */
  String shown(String id) {
    return keyOf(id).map(Hash::toString).orElse(id);
  }

  /** Like {@link #shown}, for an ID as a store has it, which may have an unknown prefix. */
  String shownWithPrefix(String stored) {
    return IntStream.range(0, stored.length())
        .filter(from -> from == 0 || !Character.isLetterOrDigit(stored.charAt(from - 1)))
        .mapToObj(from -> keyOf(stored.substring(from)).map(key -> stored.substring(0, from) + key))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(stored);
  }

  private Optional<Hash> keyOf(String id) {
    return erased.entrySet().stream()
        .flatMap(source -> Stream.of(source.getKey().keyOf(id)).filter(source.getValue()::contains))
        .findFirst();
  }
}
