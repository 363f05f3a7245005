package io.flowstamp.resolve;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.junit.jupiter.api.Test;

/** Matching, evaluating and writing go one way. */
class StepsTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackagesOf(Resolver.class);

  @Test
  void noClassIsInACycle() {
    SliceAssignment byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getPackageName().equals(Resolver.class.getPackageName())
                ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "files";
          }
        };

    slices().assignedFrom(byFile).should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void noStepCallsAnother() {
    String steps = ".*\\.(RuleMatcher|Evaluator|ValueWriter)";

    noClasses()
        .that()
        .haveNameMatching(steps)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(steps)
        .check(CLASSES);
  }
}
