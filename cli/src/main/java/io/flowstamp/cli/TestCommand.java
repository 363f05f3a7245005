package io.flowstamp.cli;

import com.google.common.base.Stopwatch;
import io.flowstamp.cli.Console.Style;
import io.flowstamp.flowtest.CaseResult;
import io.flowstamp.flowtest.CaseResult.Status;
import io.flowstamp.flowtest.FlowTester;
import io.flowstamp.flowtest.internal.report.JsonResults;
import io.flowstamp.flowtest.internal.report.JunitResults;
import io.flowstamp.flowtest.internal.report.TextResults;
import io.flowstamp.flowtest.internal.suite.FirstTest;
import io.flowstamp.project.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Run the cases in the project's tests folder on its NiFi.",
      "They run in a temporary group, and touch nothing outside and no deployed feed."
    },
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp test --init append",
      "  flowstamp test -e dev",
      "  flowstamp test append -e dev --only 'sales/*' --format junit",
      "%nExit status 1 if a case fails, or there is none."
    })
final class TestCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JUNIT,
    JSON
  }

  @Parameters(
      paramLabel = "PATTERN",
      description = "Only the cases of this name, file or template, such as append or 'rejected*'.")
  List<String> patterns = new ArrayList<>();

  @Option(
      names = "--init",
      paramLabel = "TEMPLATE",
      description = "Write a first test file for this template, and run nothing.")
  @Nullable String template;

  @Mixin final ProjectOptions project;
  @Mixin final Selection only = new Selection();

  @Option(
      names = "--parent",
      paramLabel = "GROUP",
      description = "The id or path of the group to work below.")
  @Nullable String parent;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), junit or json.")
  Format format = Format.TEXT;

  @Mixin final ConnectionOptions connection;
  @Mixin final Inputs inputs;
  @Spec CommandSpec spec;

  private final Console console;

  TestCommand(Console console) {
    this.console = console;
    this.project = new ProjectOptions(console);
    this.connection = new ConnectionOptions(console);
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    return template == null ? test() : init(template);
  }

  private int init(String name) {
    if (!patterns.isEmpty() || !only.patterns.isEmpty() || format != Format.TEXT) {
      throw new ParameterException(
          spec.commandLine(), "--init runs nothing, so it takes no PATTERN, --only or --format");
    }
    Path file = FirstTest.write(inputs.applyTo(project.environments().get(0)), name);
    console.status("Wrote " + file + "; fill it in, and run flowstamp test");
    return Main.DONE;
  }

  private int test() {
    Stopwatch clock = Stopwatch.createStarted();
    Environment environment = inputs.applyTo(project.environment());
    FlowTester tester =
        FlowTester.on(connection.server(environment)).matching(patterns).only(only.patterns);
    if (parent != null) {
      tester = tester.parent(parent);
    }
    if (console.showsProgress()) {
      tester = tester.onProgress((done, total) -> console.progress(done, total, "cases"));
    }
    TextResults text = new TextResults(this::paint, Console::printable);
    if (format == Format.TEXT) {
      tester = tester.onEach(result -> print(text.line(result)));
    }
    List<CaseResult> results = tester.test(environment);
    print(
        switch (format) {
          case TEXT -> text.failures(results) + "\n";
          case JUNIT -> JunitResults.of(results);
          case JSON -> JsonReport.print(JsonResults.of(results));
        });
    console.status(
        "%s in %.1f s".formatted(TextResults.summary(results), clock.elapsed().toMillis() / 1e3));
    return results.stream().anyMatch(CaseResult::failed) ? Main.PROBLEMS : Main.DONE;
  }

  private void print(String text) {
    console.clearProgress();
    console.err.flush();
    console.out.print(text);
    console.flush();
  }

  private String paint(Status status, String word) {
    Style style =
        switch (status) {
          case PASSED -> Style.GREEN;
          case FAILED -> Style.RED;
          case SKIPPED -> Style.YELLOW;
        };
    return style.on(word, console.colours());
  }
}
