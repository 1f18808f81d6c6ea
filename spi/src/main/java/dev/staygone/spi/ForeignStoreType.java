package dev.staygone.spi;

import java.util.List;
import java.util.Map;

/** A kind of {@link ForeignStore}: a sink with {@code managed: false}. */
public non-sealed interface ForeignStoreType extends ConnectorType {
  /**
   * Reads the settings. Every command calls this, so it must contact nothing and load little.
   *
   * @param settings already checked against {@link #options}
   * @throws Problem for a wrong setting
   */
  ForeignStore open(String sinkName, Settings settings, ConnectorContext context);

  /**
   * Looks for indexes at an address that a user typed, and changes nothing there.
   *
   * @param address a URL, or the absolute path of a file or folder
   * @return empty, without contacting anything, if the address has another form than this type's,
   *     and empty if another kind of server answers there
   * @throws Problem if the address is this type's and cannot be read
   */
  default List<Detected> detect(String address, ConnectorContext context) {
    return List.of();
  }

  /**
   * One collection, table or index that {@link #detect} found.
   *
   * @param collection the name by which a user chooses it
   * @param description the store and its layout, as in "pgvector, as LangChain writes it"
   * @param idFields each place where the record's ID may be, the likeliest first
   */
  record Detected(String collection, String description, List<IdField> idFields) {}

  /**
   * One way to read a detected collection.
   *
   * @param name the field or column, as a user knows it
   * @param settings this type's options as the config would have them: texts, lists and maps
   */
  record IdField(String name, Map<String, Object> settings) {}
}
