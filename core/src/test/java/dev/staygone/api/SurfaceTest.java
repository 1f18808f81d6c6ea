package dev.staygone.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SurfaceTest {
  @ParameterizedTest
  @ValueSource(classes = {SourceWriter.class, Write.class, Verdict.class, Verdict.Outcome.class})
  void noSignatureNamesAnInternalType(Class<?> type) {
    assertThat(type.getConstructors()).isEmpty();
    assertThat(type.getMethods())
        .extracting(Method::toGenericString)
        .noneMatch(
            Pattern.compile("dev\\.staygone\\.(?!api\\.)|\\borg\\.|\\bcom\\.").asPredicate());
  }
}
