package dev.staygone.app.connectors;

import dev.staygone.spi.ConnectorType;
import dev.staygone.spi.Settings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The providers of one kind on the class path. One that is broken harms only configs that name it.
 */
public final class InstalledTypes<T extends ConnectorType> {
  /** A class path that cannot be read at all may fail without end. */
  private static final int MOST_FAILURES = 100;

  private final Map<String, List<T>> byName = new TreeMap<>();
  private final List<String> failures = new ArrayList<>();

  public InstalledTypes(Class<T> kind) {
    Iterator<T> providers = ServiceLoader.load(kind).iterator();
    while (failures.size() < MOST_FAILURES) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        T type = providers.next();
        byName
            .computeIfAbsent(type.name().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
            .add(type);
      } catch (ServiceConfigurationError | LinkageError e) {
        // The JDK words these, and names only classes.
        failures.add(e.getClass().getSimpleName() + ": " + e.getMessage());
      } catch (RuntimeException e) {
        failures.add(e.getClass().getSimpleName() + " from a provider's name()");
      }
    }
  }

  public Set<String> names() {
    return byName.keySet();
  }

  /** Returns the one provider of the type that this entry of the config names. */
  public T get(Settings entry, String name) {
    List<T> types = byName.getOrDefault(name, List.of());
    if (types.size() != 1) {
      throw entry.wrong(
          "type",
          "names a type that several connectors provide: "
              + types.stream()
                  .map(type -> type.getClass().getName())
                  .collect(Collectors.joining(", ")),
          "Remove all but one of them from STAYGONE_CLASSPATH.");
    }
    return types.get(0);
  }

  /**
   * A sentence to add to the advice for an unknown type, or an empty text if every provider loaded.
   */
  public String loadAdvice() {
    return failures.isEmpty()
        ? ""
        : " A connector could not be loaded (%s). Check that STAYGONE_CLASSPATH has every jar that it needs."
            .formatted(String.join("; ", failures));
  }
}
