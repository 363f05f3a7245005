package io.flowstamp.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.flowstamp");
  private static final String[] CORE =
      packages("problem", "internal", "config", "metadata", "flow", "resolve");

  private static String[] packages(String... names) {
    return Stream.of(names).map(name -> "io.flowstamp." + name + "..").toArray(String[]::new);
  }

  @Test
  void dependenciesGoOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy(CORE)
        .layer("adapter")
        .definedBy(packages("nifi"))
        .layer("feeds")
        .definedBy(packages("feeds"))
        .layer("deploy")
        .definedBy(packages("deploy"))
        .layer("cli")
        .definedBy(packages("cli"))
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("adapter")
        .mayOnlyAccessLayers("core")
        .whereLayer("feeds")
        .mayOnlyAccessLayers("core", "adapter")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
    slices().matching("io.flowstamp.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theCoreKnowsNeitherNifiNorDataBinding() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.nifi..", "com.fasterxml.jackson.databind..")
        .check(CLASSES);
  }

  @Test
  void onlyTheCoreReadsPlaceholders() {
    noClasses()
        .that()
        .resideOutsideOfPackages(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.flowstamp.internal.syntax")
        .check(CLASSES);
  }
}
