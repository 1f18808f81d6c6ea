package dev.staygone.simulator.operations;

/** What operators do to the config. Each change restarts the product. */
final class ConfigChanges {
  private final World world;
  private int names;

  ConfigChanges(World world) {
    this.world = world;
  }

  private void change(String what, Runnable edit) {
    world.stop();
    world.happen(
        what,
        () -> {
          edit.run();
          world.dropUnknownStores();
        });
    world.look();
  }

  void rename(Upstream source) {
    String name = source.prefix + ++names;
    change(source.name + " is renamed " + name, () -> source.name = name);
  }

  void repoint(Upstream source) {
    Origin other = source.origins.get(1 - source.origins.indexOf(source.origin));
    reshape(source, source.name + " is pointed at " + other.location, () -> source.origin = other);
  }

  void remap(Upstream source) {
    reshape(
        source,
        source.name + (source.mapsReaders ? " stops mapping" : " maps") + " readers",
        () -> source.mapsReaders = !source.mapsReaders);
  }

  private void reshape(Upstream source, String what, Runnable edit) {
    world.losses.disturb();
    world.revivals.disturb();
    source.told.clear();
    world.revivals.release(source, id -> true);
    change(what, edit);
  }

  void remove(Upstream source) {
    change(source.name + " leaves the config", () -> source.configured = false);
  }

  void putBack(Upstream source) {
    change(
        source.name + " is back in the config",
        () -> {
          source.configured = true;
          source.retired = false;
        });
  }

  /** Makes a store that no config entry points at yet. */
  SimStore newStore(boolean fenced) {
    SimStore store = new SimStore((fenced ? "fenced-" : "plain-") + ++names, fenced);
    world.stores.add(store);
    return store;
  }

  /** Names a store in the first config, before the product has run. */
  SimStore start(boolean fenced) {
    SimStore store = newStore(fenced);
    store.name = "sink" + ++names;
    return store;
  }

  /** Adds a sink for a store that has none, or renames the one that it has. */
  void name(SimStore store) {
    String name = "sink" + ++names;
    change(store.location + " is now the sink " + name, () -> store.name = name);
  }

  void repoint(SimStore from, SimStore to) {
    change(
        from.name + " is pointed at " + to.location,
        () -> {
          to.name = from.name;
          from.name = null;
        });
  }

  void remove(SimStore store) {
    change(store.name + " leaves the config", () -> store.name = null);
  }
}
