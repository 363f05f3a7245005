package io.flowstamp.cli;

import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Print the script that completes commands and options in bash and zsh.",
    footer = {"%nAdd this line to ~/.bashrc or ~/.zshrc:", "  source <(flowstamp completion)"})
final class CompletionCommand implements Callable<Integer> {
  @Mixin final HelpOption help = new HelpOption();

  private final Console console;
  private final Supplier<CommandLine> everyCommand;

  CompletionCommand(Console console, Supplier<CommandLine> everyCommand) {
    this.console = console;
    this.everyCommand = everyCommand;
  }

  @Override
  public Integer call() {
    console.out.print(AutoComplete.bash("flowstamp", everyCommand.get()));
    return Main.DONE;
  }
}
