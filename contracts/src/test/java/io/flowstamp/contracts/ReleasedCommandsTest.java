package io.flowstamp.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands of the manual of 0.1.0, each a process in a copy of that release's example. */
class ReleasedCommandsTest {
  private static final Path RELEASE = Path.of("src/test/resources/0.1.0");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  private record Ended(int status, String printed) {}

  @TempDir Path dir;

  @BeforeEach
  void copyTheExample() throws IOException {
    Path example = RELEASE.resolve("ingest");
    try (Stream<Path> files = Files.walk(example)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, dir.resolve(example.relativize(file)));
      }
    }
  }

  private Ended run(String command) throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "io.flowstamp.cli.Main"));
    WORD.matcher(command)
        .results()
        .skip(1)
        .forEach(word -> words.add(word.group(1) != null ? word.group(1) : word.group(2)));
    Process process =
        new ProcessBuilder(words).directory(dir.toFile()).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), printed);
  }

  static Stream<String> transcripts() throws IOException {
    return Stream.of(Files.readString(RELEASE.resolve("commands.txt")).split("(?<=\n)\n"));
  }

  /** A line with only … stands for any lines. */
  @ParameterizedTest
  @MethodSource("transcripts")
  void printWhatTheManualShowed(String transcript) throws Exception {
    for (String step : transcript.substring(2).split("(?m)^\\$ ")) {
      String[] commandAndOutput = step.split("\n", 2);
      String expected =
          Stream.of(commandAndOutput[1].split("…\n", -1))
              .map(Pattern::quote)
              .collect(Collectors.joining(".*"));
      Ended ended = run(commandAndOutput[0]);

      assertThat(ended.printed()).as(commandAndOutput[0]).matches("(?s)" + expected);
      assertThat(ended.status()).isEqualTo(step.matches("(?s).*\n(error|warning):.*") ? 1 : 0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "explain|--format html|<html",
        "explain|--format json|\"place\" : \"Ingest / GetFile \\\"Pick up files\\\" / Batch Size\"",
        "explain|-p dev --against prod --format json|\"differences\"",
        "resolve|--runtime keep --strict|\"${config.users.input-dir}\"",
        "resolve|--to json --lenient|\"#{config.users.input-dir}\"",
        "resolve|--with-secrets --set AUDIT_DB_PASSWORD=hush|\"Password\" : \"hush\""
      })
  void optionsKeepTheirMeaning(String command, String options, String written) throws Exception {
    Ended ended =
        run(
            "flowstamp %s ingest.json -c application.properties -f feeds/users.yaml -o result %s"
                .formatted(command, options));

    assertThat(ended.status()).as(ended.printed()).isZero();
    assertThat(dir.resolve("result")).content().contains(written);
  }
}
