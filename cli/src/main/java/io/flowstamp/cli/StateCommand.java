package io.flowstamp.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.FeedState;
import io.flowstamp.deploy.FeedStates;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.project.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    synopsisSubcommandLabel = "COMMAND",
    description = "Show, save or reset how far the feeds have read.",
    footer = {
      "%nExamples:",
      "  flowstamp state show -e prod 'sales/*'",
      "  flowstamp state save -e old --stop -o state.json",
      "  flowstamp state reset -e prod sales/orders"
    })
final class StateCommand {
  @Mixin final HelpOption help = new HelpOption();

  private StateCommand() {}

  static CommandLine withSubcommands(Console console) {
    return new CommandLine(new StateCommand())
        .addSubcommand("show", new Show(console))
        .addSubcommand("save", new Save(console))
        .addSubcommand("reset", new Reset(console));
  }

  /** Which server, and which parent. */
  static final class Where {
    @Mixin final ProjectOptions project;

    @Option(
        names = "--parent",
        paramLabel = "GROUP",
        description = "The id or path of the group that the feeds are below.")
    @Nullable String parent;

    @Mixin final ConnectionOptions connection;
    @Mixin final HelpOption help = new HelpOption();

    private final Console console;

    Where(Console console) {
      this.console = console;
      this.project = new ProjectOptions(console);
      this.connection = new ConnectionOptions(console);
    }

    FeedStates of(List<String> feeds) {
      Environment environment = project.environment();
      Deployer deployer =
          Deployer.to(connection.server(environment)).only(feeds).onWait(console::status);
      return (parent == null ? deployer : deployer.parent(parent)).states(environment);
    }
  }

  @Command(
      sortOptions = false,
      abbreviateSynopsis = true,
      description = "Tell how far each feed has read.",
      footer = ConnectionOptions.LOGIN_HELP)
  static final class Show implements Callable<Integer> {
    enum Format {
      TEXT,
      JSON
    }

    @Parameters(paramLabel = "FEED", description = "Such as orders or 'sales/*'; by default all.")
    List<String> feeds = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    Format format = Format.TEXT;

    @Mixin final Where where;

    Show(Console console) {
      this.where = new Where(console);
    }

    @Override
    public Integer call() {
      List<FeedState> states = where.of(feeds).show();
      where.console.out.print(format == Format.JSON ? json(states) : text(states));
      if (states.isEmpty()) {
        where.console.status("None of these feeds keeps state");
      }
      return Main.DONE;
    }

    /** A component is named only where its feed has several. */
    private static String text(List<FeedState> states) {
      int width = states.stream().mapToInt(it -> it.feed().length()).max().orElse(0) + 2;
      Multiset<String> perFeed = HashMultiset.create(Lists.transform(states, FeedState::feed));
      return states.stream()
          .map(
              it ->
                  Strings.padEnd(it.feed(), width, ' ')
                      + (perFeed.count(it.feed()) > 1 ? it.component() + ": " : "")
                      + it.summary())
          .map(it -> Console.printable(it.replace('\n', ' ')) + "\n")
          .collect(joining());
    }

    private static String json(List<FeedState> states) {
      ObjectNode root = JsonNodeFactory.instance.objectNode();
      ArrayNode all = root.putArray("states");
      for (FeedState it : states) {
        ObjectNode node = all.addObject().put("feed", it.feed()).put("component", it.component());
        it.cluster()
            .forEach(
                node.put("summary", it.summary()).put("whole", it.whole()).putObject("cluster")
                    ::put);
        ObjectNode local = node.putObject("local");
        it.local().forEach((address, entries) -> entries.forEach(local.putObject(address)::put));
      }
      return JsonReport.print(root);
    }
  }

  @Command(
      sortOptions = false,
      abbreviateSynopsis = true,
      description = "Write the states to a file, from which deploy --state has new feeds go on.",
      footer = ConnectionOptions.LOGIN_HELP)
  static final class Save implements Callable<Integer> {
    @Parameters(paramLabel = "FEED", description = "Such as orders or 'sales/*'; by default all.")
    List<String> feeds = new ArrayList<>();

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FILE",
        required = true,
        description = "Where to save them.")
    Path output;

    @Option(names = "--stop", description = "Stop and drain the feeds first. They stay stopped.")
    boolean stop;

    @Mixin final Where where;

    Save(Console console) {
      this.where = new Where(console);
    }

    @Override
    public Integer call() {
      OutputFile.refuseInput(output, OutputFile.identities(where.project.environment().inputs()));
      where.console.status(
          output + ": " + Console.count(where.of(feeds).save(output, stop).size(), "flow"));
      return Main.DONE;
    }
  }

  @Command(
      sortOptions = false,
      abbreviateSynopsis = true,
      description = "Have feeds load everything again. What ran runs afterwards.",
      footer = ConnectionOptions.LOGIN_HELP)
  static final class Reset implements Callable<Integer> {
    @Parameters(paramLabel = "FEED", arity = "1..*", description = "Such as orders or 'sales/*'.")
    List<String> feeds = new ArrayList<>();

    @Mixin final Where where;

    Reset(Console console) {
      this.where = new Where(console);
    }

    @Override
    public Integer call() {
      List<Outcome> outcomes = where.of(feeds).reset();
      for (Outcome outcome : outcomes) {
        where.console.out.println(Console.printable(outcome.toString()));
        where.console.flush();
        where.console.report(outcome.name(), outcome.problems());
      }
      return outcomes.stream().anyMatch(Outcome::failed) ? Main.PROBLEMS : Main.DONE;
    }
  }
}
