package dev.staygone.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("dev/staygone/testkit"))
          .importPackages("dev.staygone");
  private static final String[] CONNECTORS = {
    "dev.staygone.sources..", "dev.staygone.sinks..", "dev.staygone.content.."
  };
  private static final String[] OUTSIDE_CORE = {
    "dev.staygone.sources..",
    "dev.staygone.sinks..",
    "dev.staygone.content..",
    "dev.staygone.temporal..",
    "dev.staygone.app.."
  };

  @Test
  void coreUsesNoWebCommandLineOrConnectorLibrary() {
    classes()
        .that()
        .resideOutsideOfPackages(OUTSIDE_CORE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "javax.sql..",
            "dev.staygone..",
            "org.jspecify..",
            "org.sqlite..",
            "org.postgresql..",
            "org.flywaydb..",
            "com.zaxxer.hikari..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages(OUTSIDE_CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(OUTSIDE_CORE)
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("java.net.http..")
        .check(PRODUCT);
  }

  @Test
  void connectorsSeeOnlyTheInterfacesAndThemselves() {
    for (String connector : CONNECTORS) {
      noClasses()
          .that()
          .resideInAPackage(connector)
          .should()
          .dependOnClassesThat(
              com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage(
                      "dev.staygone..")
                  .and(
                      com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages(
                          "dev.staygone.spi..", connector)))
          .check(PRODUCT);
    }
  }

  @Test
  void theGateIsPure() {
    classes()
        .that()
        .resideInAPackage("dev.staygone.gate")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java.lang..",
            "java.util",
            "java.time",
            "org.jspecify..",
            "dev.staygone.gate",
            "dev.staygone.spi")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.staygone.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void coreIsGivenItsClock() {
    noClasses()
        .that()
        .resideOutsideOfPackages(OUTSIDE_CORE)
        .should()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(PRODUCT);
  }

  @Test
  void everyPackageButThePublicApiSaysThatItIsInternal() throws IOException {
    for (String module : List.of("core", "sources", "sinks", "content", "temporal", "app")) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
        for (Path folder :
            files.filter(Files::isRegularFile).map(Path::getParent).distinct().toList()) {
          assertThat(Files.readString(folder.resolve("package-info.java")).contains("Internal"))
              .as("%s", folder)
              .isEqualTo(!folder.endsWith("staygone/api"));
        }
      }
    }
  }
}
