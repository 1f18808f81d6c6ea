package dev.staygone.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${NAME}} and {@code ${file:PATH}}. Any other form is refused, since its literal
 * text could become a secret that everyone who reads the config knows.
 */
final class Substitutions {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final String FILE = "file:";
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  static final String FORMS =
      "Write \"${NAME}\" for an environment variable, or \"${file:PATH}\" for a file.";

  private final Path base;
  private final Map<String, String> environment;

  Substitutions(Path base, Map<String, String> environment) {
    this.base = base;
    this.environment = environment;
  }

  /** What is filled in is not looked at again, so it may hold anything. */
  String expand(String text, String key) {
    return REFERENCE
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(valueOf(match, key)));
  }

  private String valueOf(MatchResult match, String key) {
    String inside = match.group(1);
    if (inside == null) {
      return "${";
    }
    boolean closed = !match.group(2).isEmpty();
    if (closed && VARIABLE.matcher(inside).matches()) {
      return variable(inside, key);
    }
    if (closed
        && inside.startsWith(FILE)
        && inside.length() > FILE.length()
        && !inside.contains("${")) {
      return file(inside.substring(FILE.length()), key);
    }
    // It is not quoted, since a form such as ${NAME:-default} may hold a secret.
    throw Problem.badInput(
        "The config key '%s' holds a ${...} of a form that is not known.".formatted(key),
        FORMS + " For the text itself, begin with $${.");
  }

  private String variable(String name, String key) {
    String value = environment.get(name);
    if (value == null) {
      throw Problem.badInput(
          "The config key '%s' reads the environment variable %s, which is not set."
              .formatted(key, name),
          "Export it, or write $${%s} for the text itself.".formatted(name));
    }
    return value;
  }

  private String file(String path, String key) {
    String complaint;
    try (InputStream in = Files.newInputStream(base.resolve(path))) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        complaint = "is larger than 1 MiB";
      } else {
        // Editors and echo add these, and no secret includes them.
        String value =
            UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes))
                .toString()
                .replaceAll("\\A\uFEFF|(?<![\r\n])[\r\n]++\\z", "");
        if (!value.isEmpty()) {
          return value;
        }
        complaint = "is empty";
      }
    } catch (NoSuchFileException | InvalidPathException e) {
      complaint = "does not exist";
    } catch (CharacterCodingException e) {
      complaint = "is not UTF-8 text";
    } catch (IOException e) {
      complaint = "cannot be read";
    }
    throw Problem.badInput(
        "The config key '%s' reads the file %s, which %s.".formatted(key, path, complaint),
        "Put the value in that file, and let this user read it. A relative path starts at the config.");
  }
}
