package io.flowstamp.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times {@code ./flowstamp diff} of a project with 1,000 feeds, in turns with one {@code check}.
 */
public final class DiffAgainstCheck {
  private static final int FEEDS = 1_000;
  private static final int ROUNDS = 5;

  private DiffAgainstCheck() {}

  /** Runs from the root of the checkout. */
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("flowstamp");
    Workload workload = new Workload(1);
    write(folder, workload);
    String git = "git -C " + folder + " -c user.name=Benchmark -c user.email=benchmark@example.com";
    for (String step : List.of(" init", " add --all", " commit --no-gpg-sign -m Base")) {
      time(Splitter.on(' ').splitToList(git + step));
    }
    workload.keys.put("config.key0", "/lake/zone0");
    Files.write(folder.resolve("application.properties"), workload.configLines());
    compare("a key that gives each feed its own values", folder);
    workload.keys.replaceAll((key, value) -> "/lake" + value);
    Files.write(folder.resolve("application.properties"), workload.configLines());
    Path flow = folder.resolve("flows/workload.json");
    Files.writeString(flow, Files.readString(flow).replace("UTF-8", "UTF-16"));
    compare("every key, and the template", folder);
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static void write(Path folder, Workload workload) throws IOException {
    Files.writeString(folder.resolve("flowstamp.yaml"), "name: review\n");
    Files.write(folder.resolve("application.properties"), workload.configLines());
    Files.write(
        Files.createDirectory(folder.resolve("flows")).resolve("workload.json"), workload.json());
    ObjectMapper json = new ObjectMapper();
    List<String> feeds = new ArrayList<>();
    for (Map<String, Object> fields : workload.feedFields.subList(0, FEEDS)) {
      feeds.add(json.writeValueAsString(fields));
    }
    Files.write(folder.resolve("feeds.jsonl"), feeds);
  }

  private static void compare(String change, Path folder) throws Exception {
    long[] checks = new long[ROUNDS];
    long[] diffs = new long[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      checks[round] = time(List.of("./flowstamp", "check", "--project=" + folder));
      diffs[round] = time(List.of("./flowstamp", "diff", "--base=HEAD", "--project=" + folder));
    }
    Arrays.sort(checks);
    Arrays.sort(diffs);
    double check = checks[ROUNDS / 2] / 1e6;
    double diff = diffs[ROUNDS / 2] / 1e6;
    System.out.printf(
        Locale.ROOT,
        "%d feeds, %-42s diff %5.0f ms, check %5.0f ms, ratio %.2f%n",
        FEEDS,
        change + ":",
        diff,
        check,
        diff / check);
  }

  private static long time(List<String> command) throws Exception {
    long start = System.nanoTime();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    byte[] printed = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(new String(printed, UTF_8));
    }
    return System.nanoTime() - start;
  }
}
