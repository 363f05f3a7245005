package io.flowstamp.cli;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.Encryptor;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.input.SecretText;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    abbreviateSynopsis = true,
    description = "Encrypt standard input with ENCRYPT_KEY, for a configuration file.",
    footer = {
      "%nExample:",
      "  echo \"db.password=$(flowstamp encrypt)\" >>application-prod.properties"
    })
final class EncryptCommand implements Callable<Integer> {
  @Mixin final HelpOption help = new HelpOption();

  private final Console console;

  EncryptCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Location input = Location.of("standard input");
    String secret;
    try {
      secret = SecretText.of(input, Limits.read(input.file(), System.in));
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, input.file(), e);
    }
    if (secret.isEmpty()) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, input, "it is empty; give the secret there");
    }
    Config config =
        Config.builder()
            .environment(name -> System.getProperty(name, console.environment.get(name)))
            .build();
    console.out.println(Encryptor.of(config).encrypt(secret));
    return Main.DONE;
  }
}
