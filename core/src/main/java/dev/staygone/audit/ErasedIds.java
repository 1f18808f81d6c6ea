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

/** Tells the IDs that an audit may not show, as they are at one moment. */
public final class ErasedIds {
  private final Map<SourceLedger, ErasedKeys> erased = new LinkedHashMap<>();

  /** Of every source, since a store may hold the records of several. */
  public ErasedIds(Ledger ledger) {
    ledger.sources().forEach(source -> erased.put(source, new ErasedKeys(source)));
    erased.values().removeIf(ErasedKeys::isEmpty);
  }

  /** The record's key, if the ID was erased, and otherwise the ID. */
  String shown(String id) {
    return keyOf(id).map(Hash::toString).orElse(id);
  }

  /** The same for an ID as a store has it, with a prefix that we may not know. */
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
