package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.problem.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the product. */
class ManualTest extends Project {
  private static final Path ROOT = Path.of("..");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  /** The folders that the manual's commands write. */
  private static final List<String> WRITTEN = List.of("out", "loads");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  private static List<String> blocks(Path page, String languages) throws IOException {
    return Pattern.compile("(?s)```(?:" + languages + ")\n(.*?)```")
        .matcher(Files.readString(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /**
   * Each command of a console block prints what follows it; a line with only … stands for any
   * lines.
   */
  @Test
  void commandsPrintWhatTheManualShows() throws IOException {
    int commands = 0;
    for (Path page : pages()) {
      for (String block : blocks(page, "console")) {
        Path folder = ROOT;
        Map<String, String> variables = new HashMap<>();
        Path out = Files.createTempDirectory(dir, "out");
        for (String step : block.replace("\\\n", "").substring(2).split("(?m)^\\$ ")) {
          String[] commandAndOutput = step.split("\n", 2);
          if (step.startsWith("export ")) {
            String[] pair = commandAndOutput[0].substring(7).split("=", 2);
            variables.put(pair[0], pair[1]);
            continue;
          }
          if (step.startsWith("cd ")) {
            folder = ROOT.resolve(commandAndOutput[0].substring(3));
            continue;
          }
          String expected =
              Stream.of(commandAndOutput[1].split("…\n", -1))
                  .map(Pattern::quote)
                  .collect(Collectors.joining(".*"));
          assertThat(run(commandAndOutput[0], folder, out, variables))
              .as("%s: %s", page, commandAndOutput[0])
              .matches("(?s)" + expected);
          commands++;
        }
      }
    }
    assertThat(commands).isPositive();
  }

  private static String run(String command, Path folder, Path out, Map<String, String> variables) {
    List<Object> args = new ArrayList<>();
    for (MatchResult match : WORD.matcher(command).results().skip(1).toList()) {
      String word = match.group(1) != null ? match.group(1) : match.group(2);
      args.add(
          WRITTEN.contains(word)
              ? out.resolve(word)
              : match.group(1) == null && Files.exists(folder.resolve(word))
                  ? folder.resolve(word)
                  : word);
    }
    if (Files.exists(folder.resolve("flowstamp.yaml"))) {
      args.add("--project=" + folder);
    }
    Run run = Run.with(variables, false, args);
    return (run.out() + run.err()).replace(out + "/", "").replace(folder + "/", "");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void excerptsComeFromTheExamplesAndLinksLeadSomewhere(Path page) throws IOException {
    StringBuilder examples = new StringBuilder();
    try (Stream<Path> files =
        Files.walk(ROOT.resolve("examples")).filter(file -> !file.toString().contains("target"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        examples.append(Files.readString(file).replaceAll("\\s", ""));
      }
    }
    Stream<String> lines = blocks(page, "java|properties|yaml").stream().flatMap(String::lines);
    assertThat(lines.filter(line -> examples.indexOf(line.replaceAll("\\s", "")) < 0)).isEmpty();
    Stream<String> links =
        Pattern.compile("]\\(([\\w./-]+)[#)]")
            .matcher(Files.readString(page))
            .results()
            .map(link -> link.group(1));
    assertThat(links.filter(link -> !Files.exists(page.resolveSibling(link)))).isEmpty();
  }

  @Test
  void everyKindOfFindingIsExplained() throws IOException {
    assertThat(Files.readString(ROOT.resolve("docs/check.md")))
        .contains(Stream.of(Kind.values()).map(kind -> "| `" + kind + "`").toList());
  }
}
