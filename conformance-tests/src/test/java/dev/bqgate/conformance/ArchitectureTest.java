package dev.bqgate.conformance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bqgate.cli.Main;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Backend;
import dev.bqgate.gateway.Gateway;
import dev.bqgate.sandbox.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrls(
              Stream.of(SqlType.class, Backend.class, Sandbox.class, Gateway.class, Main.class)
                  .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                  .toList());

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cli")
        .definedBy("dev.bqgate.cli..")
        .layer("gateway")
        .definedBy("dev.bqgate.gateway..")
        .layer("driver")
        .definedBy("dev.bqgate.driver..")
        .layer("sandbox")
        .definedBy("dev.bqgate.sandbox..")
        .layer("dialect")
        .definedBy("dev.bqgate.dialect..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("gateway")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("sandbox")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("driver")
        .mayOnlyBeAccessedByLayers("gateway", "cli")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dialect", "driver", "gateway", "sandbox"})
  void theTopPackagesOfAModuleFormNoCycle(String module) {
    slices().matching("dev.bqgate." + module + ".(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theDialectDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("dev.bqgate.dialect..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.net..", "java.sql..")
        .check(PRODUCT);
  }

  @Test
  void jdbcKnowsItsBackendOnlyByTheInterface() {
    noClasses()
        .that()
        .resideInAPackage("dev.bqgate.driver.jdbc..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.bqgate.driver.bigquery..", "dev.bqgate.driver.remote..", "com.google..")
        .check(PRODUCT);
  }
}
