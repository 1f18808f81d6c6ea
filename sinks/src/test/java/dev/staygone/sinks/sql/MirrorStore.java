package dev.staygone.sinks.sql;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import dev.staygone.testkit.SinkFixture;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Our table, under a name that would break any SQL that did not quote it. */
record MirrorStore(Db db, VectorSpace space) implements SinkFixture, SinkFixture.Damage {
  private static final String NAME = "my \"mirror\"; ? %s --";
  private static final String TABLE = SqlFragment.name(NAME).text();

  @Override
  public Sink open() {
    return db.sink(NAME, space);
  }

  @Override
  public boolean keepsFields() {
    return true;
  }

  @Override
  public boolean keepsFence() {
    return true;
  }

  @Override
  public List<String> chunks(Hash key) {
    return column("text", key);
  }

  @Override
  public List<float[]> vectors(Hash key) {
    return column("embedding", key).stream()
        .map(text -> text.split("[\\[\\],]", 0))
        .map(
            parts -> {
              float[] vector = new float[parts.length - 1];
              for (int i = 0; i < vector.length; i++) {
                vector[i] = Float.parseFloat(parts[i + 1]);
              }
              return vector;
            })
        .toList();
  }

  private List<String> column(String name, Hash key) {
    return db.sql(
        "select " + name + " from " + TABLE + " where record_key = ? order by chunk",
        key.toString());
  }

  @Override
  public List<String> values() {
    return Stream.of("", "_staygone_fences", "_staygone_owner")
        .flatMap(
            suffix -> db.sql("select * from " + SqlFragment.name(NAME + suffix).text()).stream())
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public void lose() {
    db.sql("drop table " + TABLE);
  }

  @Override
  public Optional<Damage> damage() {
    return Optional.of(this);
  }

  @Override
  public void dropChunk(Hash key, int position) {
    db.sql("delete from " + TABLE + " where record_key = ? and chunk = ?", key + "", position);
  }

  @Override
  public Runnable backUp(Hash key) {
    db.sql("create table backup as select * from " + TABLE + " where record_key = '" + key + "'");
    return () ->
        db.sql("insert into " + TABLE + " select * from backup where true on conflict do nothing");
  }

  @Override
  public void close() {
    db.close();
  }
}
