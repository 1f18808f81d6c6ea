package dev.staygone.app.config;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads the config as text, so that {@code no} and {@code 007} stay what was typed. */
final class YamlFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_VALUES = 200_000;

  private final Path file;
  private final Path base;
  private final Substitutions substitutions;
  private final Secrets secrets;
  private int values;

  private YamlFile(Path file, Map<String, String> environment, Secrets secrets) {
    this.secrets = secrets;
    this.file = file;
    this.base = requireNonNull(file.toAbsolutePath().getParent());
    this.substitutions = new Substitutions(base, environment);
  }

  static Settings read(Path file, Map<String, String> environment, Secrets secrets) {
    YamlFile yaml = new YamlFile(file, environment, secrets);
    if (!(yaml.parse().orElse(null) instanceof MappingNode top)) {
      throw yaml.wrong(
          "holds no keys", "Begin with: sources: {docs: {type: folder, path: ./docs}}");
    }
    return Settings.of("", yaml.section(top, "", 0), yaml.base);
  }

  private Optional<Node> parse() {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw wrong("is larger than 1 MiB", "Check that --config names the right file.");
      }
      return new Compose(LoadSettings.builder().setSchema(new CoreSchema()).build())
          .composeInputStream(new ByteArrayInputStream(bytes));
    } catch (NoSuchFileException e) {
      throw wrong(
          "does not exist", "Create one with 'staygone init', or name yours with --config FILE.");
    } catch (IOException e) {
      throw wrong("cannot be read", "Check that it is a file, and that this user may read it.");
    } catch (MarkedYamlEngineException e) {
      // The exception's own message quotes the line, which may hold a secret.
      throw wrong(
          "is not valid YAML at line "
              + e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1),
          "Indent with spaces, close each bracket, and put quotes around a value that holds ${NAME}, {id}, '*' or ': '.");
    } catch (YamlEngineException e) {
      throw wrong(
          "is not plain UTF-8 text, or uses too many aliases",
          "Save it as UTF-8, with no control characters.");
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  private Map<String, @Nullable Object> section(MappingNode node, String prefix, int depth) {
    Map<String, @Nullable Object> section = new LinkedHashMap<>();
    for (NodeTuple entry : node.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode name)) {
        throw wrong(
            "has a key that is not plain text at line " + line(entry.getKeyNode()),
            "Put quotes around values that begin with { or [.");
      }
      String key = prefix + name.getValue();
      if (section.containsKey(name.getValue())) {
        throw wrong("repeats the key '" + key + "' at line " + line(name), "Keep one of them.");
      }
      section.put(name.getValue(), value(entry.getValueNode(), key, depth + 1));
    }
    return section;
  }

  private @Nullable Object value(Node node, String key, int depth) {
    if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
      throw tooDeep();
    }
    if (!node.getTag().getValue().startsWith(Tag.PREFIX) && !node.getTag().equals(Tag.ENV_TAG)) {
      // Other tools read !env NAME or !secret NAME as a reference.
      throw wrong(
          "has a tag that is not known at line " + line(node),
          Substitutions.FORMS + " Put quotes around text that begins with !.");
    }
    if (node instanceof MappingNode mapping) {
      return section(mapping, key + ".", depth);
    }
    if (node instanceof SequenceNode list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.getValue().forEach(item -> items.add(value(item, key, depth + 1)));
      return items;
    }
    if (node.getTag().equals(Tag.NULL)) {
      return null;
    }
    // After parsing, so that a reference's value can never add a key.
    String typed = ((ScalarNode) node).getValue();
    if (typed.replace("$${", "").contains("${")) {
      secrets.noteSubstituted(key);
    }
    return substitutions.expand(typed, key);
  }

  private static int line(Node node) {
    return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
  }

  private Problem tooDeep() {
    return wrong(
        "nests more than %d levels, or holds more than %d values".formatted(MAX_DEPTH, MAX_VALUES),
        "Look for an alias that repeats itself.");
  }

  private Problem wrong(String complaint, String fix) {
    return Problem.badInput("The config " + file + " " + complaint + ".", fix);
  }
}
