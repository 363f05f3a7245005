package io.flowstamp.cli;

import io.flowstamp.adopt.Pull;
import io.flowstamp.adopt.Puller;
import io.flowstamp.project.Environment;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Write what was edited on the canvas in one feed into its template.",
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp pull sales/orders -e dev --dry-run",
      "  flowstamp pull sales/orders -e prod --feed-only",
      "  flowstamp pull sales/orders --from ~/Downloads/orders.json"
    })
final class PullCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FEED", description = "The feed that was edited, such as sales/orders.")
  String feed;

  @Mixin final ProjectOptions project;

  @Option(names = "--from", paramLabel = "FILE", description = "A download of the feed's group.")
  @Nullable Path download;

  @Option(
      names = "--feed-only",
      description = "Write into the feed's own row or file, for it alone.")
  boolean feedOnly;

  @Option(names = "--dry-run", description = "Only tell what would be written.")
  boolean dryRun;

  @Mixin final ConnectionOptions connection;

  @Mixin final HelpOption help = new HelpOption();

  private final Console console;

  PullCommand(Console console) {
    this.console = console;
    this.project = new ProjectOptions(console);
    this.connection = new ConnectionOptions(console);
  }

  @Override
  public Integer call() {
    Environment environment = project.environment();
    Puller puller = Puller.into(environment).dryRun(dryRun).feedOnly(feedOnly);
    Pull pull;
    if (download == null) {
      pull = puller.pull(feed, connection.server(environment));
    } else if (connection.url().or(environment::url).isPresent()) {
      pull = puller.pull(feed, download, connection.server(environment));
    } else {
      pull = puller.pull(feed, download);
    }
    print(pull);
    return pull.isComplete() ? Main.DONE : Main.PROBLEMS;
  }

  private void print(Pull pull) {
    if (!pull.edits().isEmpty()) {
      console.out.println(Console.printable(pull.template() + ", from " + pull.feed() + ":"));
      pull.edits().forEach(edit -> console.out.println(Console.printable("  " + edit)));
      console.flush();
    }
    pull.problems().forEach(console::report);
    String feeds = Console.count(pull.feeds(), "feed");
    if (pull.edits().isEmpty()) {
      console.status(
          pull.isComplete()
              ? pull.feed() + " has no edits to pull."
              : "The " + (feedOnly ? "list" : "template") + " stays as it is.");
    } else if (dryRun) {
      console.status("Dry run: nothing was written. The change would reach " + feeds + ".");
    } else {
      console.status("The change reaches " + feeds + ". Review it, commit it, and deploy.");
    }
  }
}
