package io.flowstamp.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;

/** Starts the command line. */
@Command(
    name = "flowstamp",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    description = "Keeps many NiFi flows in step with a few templates and a list of feeds.",
    footer = {
      "%nIn a folder with a flowstamp.yaml, each command works on that project:",
      "  flowstamp check",
      "  flowstamp explain -e prod --only sales/orders",
      "  flowstamp deploy -e prod --start",
      "%nWithout one, name the files:",
      "  flowstamp resolve ingest.json -c application.properties -f feeds -o out",
      "%nflowstamp COMMAND --help tells more.",
      "%nExit status: 0 done, 1 problems in the inputs, 2 a wrong call."
    })
public final class Main {
  static final int DONE = 0;
  static final int PROBLEMS = 1;
  static final int WRONG_CALL = 2;

  private static final List<String> COMMANDS =
      List.of(
          "extract",
          "check",
          "test",
          "diff",
          "deploy",
          "status",
          "state",
          "pull",
          "explain",
          "resolve",
          "eval",
          "encrypt",
          "descriptors",
          "completion");

  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] args) {
    // NiFi's toUpper() follows the default locale, and results must not depend on this machine.
    Locale.setDefault(Locale.ROOT);
    // Libraries would open every jar for what no command uses: Groovy, dates and a logger.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(time|sql)\\..*");
    System.setProperty("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    Console console =
        new Console(
            new FileOutputStream(FileDescriptor.out),
            Boolean.getBoolean("flowstamp.terminal.out"),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("flowstamp.terminal.err"),
            System.getenv());
    int status = run(console, args);
    // Java would wait 300 ms for the thread in which an HTTP client listens.
    Thread.currentThread().getThreadGroup().interrupt();
    System.exit(status);
  }

  static int run(Console console, String... args) {
    try {
      return commandLine(console, args).execute(args);
    } catch (OutOfMemoryError e) {
      console.status("error: out of memory; give Java more, as with JAVA_OPTS=-Xmx1g");
      return PROBLEMS;
    } finally {
      console.flush();
    }
  }

  private static CommandLine commandLine(Console console, String... args) {
    CommandLine line = new CommandLine(new Main());
    // Reading the options of every command would slow each start.
    for (String name :
        args.length > 0 && COMMANDS.contains(args[0]) ? List.of(args[0]) : COMMANDS) {
      line.addSubcommand(name, command(name, console));
    }
    Failures failures = new Failures(console);
    return line.setOut(console.out)
        .setErr(console.err)
        .setColorScheme(CommandLine.Help.defaultColorScheme(console.colours() ? Ansi.ON : Ansi.OFF))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(failures)
        .setExecutionExceptionHandler(failures);
  }

  private static Object command(String name, Console console) {
    return switch (name) {
      case "resolve" -> new ResolveCommand(console);
      case "explain" -> new ExplainCommand(console);
      case "check" -> new CheckCommand(console);
      case "test" -> new TestCommand(console);
      case "diff" -> new DiffCommand(console);
      case "pull" -> new PullCommand(console);
      case "extract" -> new ExtractCommand(console);
      case "state" -> StateCommand.withSubcommands(console);
      case "status" -> new StatusCommand(console);
      case "eval" -> new EvalCommand(console);
      case "encrypt" -> new EncryptCommand(console);
      case "descriptors" -> new DescriptorsCommand(console);
      case "completion" -> new CompletionCommand(console, () -> commandLine(console));
      default -> new DeployCommand(console);
    };
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "flowstamp "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
