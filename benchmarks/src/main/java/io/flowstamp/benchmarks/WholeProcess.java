package io.flowstamp.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Times {@code ./flowstamp} from start to exit, in turns with a Java program that does less. */
public final class WholeProcess {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String CLASSES = "benchmarks/target/classes";

  private final Path scratch;
  private final Path out;

  private WholeProcess(Path scratch) {
    this.scratch = scratch;
    this.out = scratch.resolve("out");
  }

  /** The program that does nothing or, given a file, a folder and a count, only writes copies. */
  public static final class Baseline {
    private Baseline() {}

    public static void main(String[] args) throws IOException {
      if (args.length > 0) {
        byte[] bytes = Files.readAllBytes(Path.of(args[0]));
        Path folder = Files.createDirectories(Path.of(args[1]));
        for (int i = 0; i < Integer.parseInt(args[2]); i++) {
          Files.write(folder.resolve(i + ".json"), bytes);
        }
      }
    }
  }

  /** Runs from the root of the checkout. */
  public static void main(String[] args) throws Exception {
    WholeProcess run = new WholeProcess(Files.createTempDirectory("flowstamp"));
    List<String> baseline = List.of(JAVA, "-cp", CLASSES, Baseline.class.getName());
    run.compare(
        "resolve the example",
        21,
        baseline,
        List.of(
            "./flowstamp",
            "resolve",
            "examples/ingest/ingest.json",
            "-c",
            "examples/ingest/application.properties",
            "-f",
            "examples/ingest/feeds",
            "-o",
            run.out.toString()));
    Workload workload = new Workload(1);
    Path flow = Files.write(run.scratch.resolve("flow.json"), workload.json());
    Path config = Files.write(run.scratch.resolve("app.properties"), workload.configLines());
    for (int feeds : new int[] {1_000, 10_000}) {
      run.compare(
          feeds + " feeds of " + Files.size(flow) / 1000 + " KB",
          5,
          Stream.concat(baseline.stream(), Stream.of(flow, run.out, feeds).map(Object::toString))
              .toList(),
          List.of(
              "./flowstamp",
              "resolve",
              flow.toString(),
              "-c",
              config.toString(),
              "-f",
              run.feeds(feeds).toString(),
              "-o",
              run.out.toString()));
    }
    delete(run.scratch);
  }

  private Path feeds(int count) throws IOException {
    Path list = scratch.resolve("feeds.jsonl");
    ObjectMapper json = new ObjectMapper();
    Random random = new Random(1);
    try (Writer writer = Files.newBufferedWriter(list)) {
      for (int i = 0; i < count; i++) {
        var fields = Workload.fieldsOf(i, random);
        if (i % 10 == 0) {
          fields.put("config", Map.of("config.key" + random.nextInt(15), "/own/" + i));
        }
        writer.write(json.writeValueAsString(fields) + "\n");
      }
    }
    return list;
  }

  private void compare(String title, int rounds, List<String> baseline, List<String> ours)
      throws Exception {
    List<Long> theirTimes = new ArrayList<>();
    List<Long> ourTimes = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      theirTimes.add(time(baseline));
      ourTimes.add(time(ours));
    }
    double theirs = theirTimes.stream().sorted().toList().get(rounds / 2) / 1e6;
    double flowstamp = ourTimes.stream().sorted().toList().get(rounds / 2) / 1e6;
    System.out.printf(
        Locale.ROOT,
        "%-26s flowstamp %6.0f ms, baseline %6.0f ms, ratio %.2f%n",
        title,
        flowstamp,
        theirs,
        flowstamp / theirs);
  }

  private long time(List<String> command) throws Exception {
    delete(out);
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("log").toFile());
    process.environment().put("JAVA_OPTS", "-Xmx128m");
    long start = System.nanoTime();
    if (process.start().waitFor() != 0) {
      throw new IllegalStateException(Files.readString(scratch.resolve("log")));
    }
    return System.nanoTime() - start;
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
