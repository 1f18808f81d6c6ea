package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What is public must keep working for good. So a line may be added to the list, and none may go.
 */
class PublicApiTest {
  @Test
  void thePublicApiIsExactlyWhatIsListed() throws Exception {
    List<String> signatures = new ArrayList<>();
    for (Path folder :
        List.of(
            Path.of("../core/target/classes/dev/staygone/api"),
            Path.of("target/classes/dev/staygone/langchain4j"))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.class")) {
        for (Path file : files) {
          String name = file.getFileName().toString().replace(".class", "");
          signatures.addAll(
              signaturesOf(Class.forName("dev.staygone." + folder.getFileName() + "." + name)));
        }
      }
    }

    assertThat(signatures)
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Path.of("src/test/resources/public-api.txt")));
    assertThat(signatures)
        .noneMatch(
            Pattern.compile("dev\\.staygone\\.(?!(api|langchain4j)\\.[A-Z])|\\borg\\.|\\bcom\\.")
                .asPredicate());
  }

  private static List<String> signaturesOf(Class<?> type) {
    return Stream.of(
            Stream.of(type.toGenericString()),
            Stream.of(type.getDeclaredConstructors()).map(Executable::toGenericString),
            Stream.of(type.getDeclaredMethods()).map(Executable::toGenericString),
            Stream.of(type.getDeclaredFields()).map(Field::toGenericString))
        .flatMap(lines -> lines)
        .filter(line -> Modifier.isPublic(type.getModifiers()) && line.startsWith("public "))
        .map(
            line ->
                line.replaceAll(
                    "java\\.(lang|util|sql|nio\\.file|util\\.function)\\.(?=[A-Z])", ""))
        .toList();
  }
}
