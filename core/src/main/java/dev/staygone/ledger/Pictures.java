package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Picture;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The kept pictures, by revision number. */
public final class Pictures {
  private final Sql sql;
  private final SourceLedger source;

  Pictures(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** Returns the picture that goes with a record read in this same transaction. */
  public Picture of(LedgerRecord record) {
    return record.revision == 0
        ? Picture.EMPTY
        : requireNonNull(load(List.of(record.revision)).get(record.revision));
  }

  public Map<Long, Picture> load(Collection<Long> revisions) {
    return select("body", row -> PictureCodec.decode(row.bytes()), revisions);
  }

  /** Lets a caller load no more at once than it has room for. */
  public Map<Long, Long> sizes(Collection<Long> revisions) {
    return select("length(body)", Row::number, revisions);
  }

  private <T> Map<Long, T> select(String column, Sql.Mapper<T> mapper, Collection<Long> revisions) {
    return sql
        .listIn(
            "select slot, " + column + " from staygone_picture where slot" + Sql.IN_LIST,
            row -> Map.entry(source.numberIn(row.number()), mapper.map(row)),
            revisions.stream().map(source::slot).toList())
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void add(Map<Long, byte[]> bodies) {
    BulkInsert.run(
        sql,
        "staygone_picture (slot, body)",
        "",
        bodies.entrySet(),
        body -> Sql.values(source.slot(body.getKey()), body.getValue()));
  }

  void remove(Collection<Long> revisions) {
    sql.deleteSlots("staygone_picture", revisions.stream().map(source::slot).toList());
  }
}
