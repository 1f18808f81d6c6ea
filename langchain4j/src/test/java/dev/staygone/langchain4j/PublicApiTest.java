package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What is public must keep working for good. So a line may be added to the list, and none may go.
 */
class PublicApiTest {
  private static final Pattern JDK_PREFIX =
      Pattern.compile("java\\.(lang|util|sql|nio\\.file|util\\.function)\\.(?=[A-Z])");

  @Test
  void thePublicApiIsExactlyWhatIsListed() throws Exception {
    List<String> signatures = signaturesIn("api", "langchain4j");

    assertListed(signatures, "public-api.txt");
    assertMentionOnly(signatures, "api|langchain4j");
  }

  @Test
  void theConnectorApiIsExactlyWhatIsListed() throws Exception {
    List<String> signatures = signaturesIn("spi", "kit", "kit.http", "testkit");

    assertListed(signatures, "connector-api.txt");
    assertMentionOnly(signatures, "spi|kit|kit\\.http|testkit");
  }

  private static void assertListed(List<String> signatures, String file) throws Exception {
    Path list = Path.of("src/test/resources", file);

    if ("write".equals(System.getProperty("reference"))) {
      // It only adds lines, since none may go.
      Files.write(
          list,
          Stream.concat(Files.readAllLines(list).stream(), signatures.stream())
              .distinct()
              .toList());
    }
    assertThat(signatures).containsExactlyInAnyOrderElementsOf(Files.readAllLines(list));
  }

  private static void assertMentionOnly(List<String> signatures, String packages) {
    assertThat(signatures)
        .noneMatch(
            Pattern.compile("dev\\.staygone\\.(?!(" + packages + ")\\.[A-Z])|\\borg\\.|\\bcom\\.")
                .asPredicate());
  }

  private static List<String> signaturesIn(String... packages) throws Exception {
    List<String> signatures = new ArrayList<>();
    for (String name : packages) {
      for (String className : classesIn("dev/staygone/" + name.replace('.', '/'))) {
        Class<?> type =
            Class.forName(
                "dev.staygone." + name + "." + className,
                false,
                PublicApiTest.class.getClassLoader());
        if (isVisible(type)) {
          signatures.addAll(signaturesOf(type, !name.equals("api") && !name.equals("langchain4j")));
        }
      }
    }
    return signatures;
  }

  /** Looks in the folders and jars of the class path, but for this module's tests. */
  private static List<String> classesIn(String folder) throws Exception {
    List<String> files = new ArrayList<>();
    for (URL url : Collections.list(PublicApiTest.class.getClassLoader().getResources(folder))) {
      if (url.getProtocol().equals("jar")) {
        try (JarFile jar =
            new JarFile(
                new File(((JarURLConnection) url.openConnection()).getJarFileURL().toURI()))) {
          jar.stream()
              .map(JarEntry::getName)
              .filter(entry -> entry.startsWith(folder + "/"))
              .forEach(entry -> files.add(entry.substring(folder.length() + 1)));
        }
      } else {
        files.addAll(List.of(new File(url.toURI()).list()));
      }
    }
    return files.stream()
        .filter(file -> file.matches("[\\w$]+\\.class"))
        .map(file -> file.replace(".class", ""))
        .filter(
            name ->
                Files.notExists(
                    Path.of("src/test/java", folder, name.replaceFirst("\\$.*", "") + ".java")))
        .toList();
  }

  private static boolean isVisible(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
  }

  /** A connector also relies on what its types extend, since it implements them. */
  private static List<String> signaturesOf(Class<?> type, boolean withSupertypes) {
    Stream<String> supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .filter(
                parent ->
                    withSupertypes
                        && !parent.equals(Object.class)
                        && !type.isEnum()
                        && !parent.equals(Record.class))
            .map(parent -> "public " + type.getName() + " is a " + parent.getTypeName());
    return Stream.of(
            Stream.of(type.toGenericString()),
            supertypes,
            Stream.of(type.getDeclaredConstructors()).map(Executable::toGenericString),
            Stream.of(type.getDeclaredMethods()).map(Executable::toGenericString),
            Stream.of(type.getDeclaredFields()).map(Field::toGenericString))
        .flatMap(lines -> lines)
        .filter(line -> line.startsWith("public ") || line.startsWith("protected "))
        .map(line -> JDK_PREFIX.matcher(line).replaceAll(""))
        .toList();
  }
}
