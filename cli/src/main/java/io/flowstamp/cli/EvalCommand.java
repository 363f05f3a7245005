package io.flowstamp.cli;

import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Environment;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Try a text with placeholders, as if it were the value of a property.",
    footer = {
      "%nExamples:",
      "  flowstamp eval '$${config.schema}.$${metadata.table}' -e prod --only orders",
      "  flowstamp eval '/in/$${metadata.feedName}' -f users.yaml",
      "  flowstamp eval '$${config.root}/$${filename}' -c app.yml --run -a filename=a.csv"
    })
final class EvalCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TEXT", description = "Template text; quote it for the shell.")
  String text;

  @Mixin final ProjectOptions project;

  @Option(names = "--only", paramLabel = "FEED", description = "The project's feed to read.")
  @Nullable String feedName;

  @Option(names = "--run", description = "Go on as NiFi would at run time.")
  boolean run;

  @Option(
      names = {"-a", "--attribute"},
      paramLabel = "KEY=VALUE",
      description = "A FlowFile attribute for --run.")
  List<String> attributePairs = new ArrayList<>();

  @Mixin final Inputs inputs;

  private final Console console;

  EvalCommand(Console console) {
    this.console = console;
    this.project = new ProjectOptions(console);
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    inputs.require(run || attributePairs.isEmpty(), "--attribute goes with --run");
    Map<String, String> attributes = inputs.pairs("--attribute", attributePairs);
    boolean named = project.isGiven() || feedName != null;
    Environment environment =
        named || (inputs.configs.isEmpty() && project.exists())
            ? inputs.applyTo(project.environment())
            : null;
    FeedTemplate.Builder builder =
        environment == null ? inputs.builder(inputs.config()) : environment.builder();
    // A text has no parameter context to refer to, unless it is asked for or run.
    boolean parameters = inputs.runtime == null ? run : inputs.runtime == Inputs.Mode.PARAMETERS;
    Change change =
        builder
            .deferral(parameters ? Deferral.PARAMETERS : Deferral.KEEP)
            .resolver()
            .explain(text, feed(environment).orElse(null));
    console.report("", change.problems());
    if (change.problems().stream().anyMatch(Problem::isError)) {
      return Main.PROBLEMS;
    }
    String shown = change.isSecret() ? Secrets.MASK : Objects.toString(change.shownAfter(), "");
    console.out.println(
        run && !shown.equals(Secrets.MASK) ? asNifiWould(shown, change, attributes) : shown);
    return Main.DONE;
  }

  private Optional<Feed> feed(@Nullable Environment environment) {
    if (environment != null && feedName != null) {
      return environment.inventory().feed(feedName).feed();
    }
    try (Stream<FeedEntry> feeds = inputs.feeds().stream()) {
      return inputs.only(feeds);
    }
  }

  private static String asNifiWould(String value, Change change, Map<String, String> attributes) {
    Map<String, String> parameters = new HashMap<>();
    change.deferred().forEach(key -> parameters.put(key.name(), change.shownValue(key)));
    try {
      return Secrets.masked(NifiExpressions.run(value, true, attributes, parameters));
    } catch (IllegalArgumentException e) {
      throw new FlowstampException(
          Kind.INVALID_EXPRESSION, value, "NiFi cannot evaluate this: " + e.getMessage());
    }
  }
}
