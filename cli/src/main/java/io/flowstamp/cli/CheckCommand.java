package io.flowstamp.cli;

import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.check.Check;
import io.flowstamp.project.internal.check.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Report every problem, and write nothing.",
      "Each --profile is checked by itself. Errors and warnings give exit status 1."
    },
    footer = {
      "%nExamples:",
      "  flowstamp check flows -c application.properties -f feeds -p dev -p prod",
      "  flowstamp check old.xml --descriptors nifi-2/lib --format json"
    })
final class CheckCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Parameters(
      paramLabel = "FLOW",
      arity = "1..*",
      description = "Flows, Kylo archives, or folders of them.")
  List<Path> flows;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Mixin final Inputs inputs;
  @Mixin final Conversion conversion = new Conversion();

  private final Console console;

  CheckCommand(Console console) {
    this.console = console;
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    Check check =
        new Check(
            flows,
            inputs.feeds(),
            inputs.descriptors(),
            config -> conversion.applyTo(inputs.builder(config)));
    for (String profile : inputs.profiles.isEmpty() ? List.of("") : inputs.profiles) {
      check.profile(profile, () -> inputs.config(profile));
    }
    List<Finding> findings = check.findings();
    console.out.print(
        format == Format.JSON
            ? JsonReport.findings(findings)
            : new TextReport(console.colours()).findings(findings));
    console.flush();
    long errors = count(findings, Severity.ERROR);
    long warnings = count(findings, Severity.WARNING);
    console.status(
        Console.count(errors, "error")
            + ", "
            + Console.count(warnings, "warning")
            + ", "
            + Console.count(count(findings, Severity.NOTE), "note"));
    return errors + warnings > 0 ? Main.PROBLEMS : Main.DONE;
  }

  private static long count(List<Finding> findings, Severity severity) {
    return findings.stream().filter(finding -> finding.problem().severity() == severity).count();
  }
}
