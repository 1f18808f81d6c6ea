package dev.staygone.sinks.chroma;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.LinkedHashMap;
import java.util.Map;

/** A collection, within a server or a folder. */
record CollectionName(String tenant, String database, String collection) {
  static final String DEFAULT_TENANT = "default_tenant";
  static final String DEFAULT_DATABASE = "default_database";

  static CollectionName of(Settings settings) {
    return new CollectionName(
        name(settings, ChromaOptions.TENANT),
        name(settings, ChromaOptions.DATABASE),
        name(settings, ChromaOptions.COLLECTION));
  }

  private static String name(Settings settings, Option<String> option) {
    String name = settings.get(option);
    // Dots alone would be read as a step in a URL's path.
    if (name.matches("\\.*")) {
      throw settings.wrong(option.name(), "is not a name", "Write it as Chroma lists it.");
    }
    return name;
  }

  CollectionName sibling(String other) {
    return new CollectionName(tenant, database, other);
  }

  /** The settings that name it, without those that have their default. */
  Map<String, Object> settings() {
    Map<String, Object> settings = new LinkedHashMap<>();
    if (!tenant.equals(DEFAULT_TENANT)) {
      settings.put(ChromaOptions.TENANT.name(), tenant);
    }
    if (!database.equals(DEFAULT_DATABASE)) {
      settings.put(ChromaOptions.DATABASE.name(), database);
    }
    settings.put(ChromaOptions.COLLECTION.name(), collection);
    return settings;
  }

  @Override
  public String toString() {
    if (!tenant.equals(DEFAULT_TENANT)) {
      return tenant + "/" + database + "/" + collection;
    }
    return database.equals(DEFAULT_DATABASE) ? collection : database + "/" + collection;
  }
}
