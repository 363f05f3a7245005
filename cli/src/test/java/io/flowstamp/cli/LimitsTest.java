package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs in processes of their own, with small heaps and odd settings. */
class LimitsTest extends Project {
  private ProcessBuilder command(String options, Object... args) {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData"));
    words.addAll(List.of(options.split(" ")));
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    Stream.of(args).forEach(arg -> words.add(arg.toString()));
    return new ProcessBuilder(words)
        .redirectOutput(dir.resolve("stdout").toFile())
        .redirectError(dir.resolve("stderr").toFile());
  }

  private Run run(ProcessBuilder command) throws Exception {
    return new Run(
        command.start().waitFor(),
        Files.readString(dir.resolve("stdout")),
        Files.readString(dir.resolve("stderr")));
  }

  private Path flowWith(String value) {
    return flow("flow.json", processor(UPDATE_ATTRIBUTE, "p", Map.of("k", value)));
  }

  private static void fill(OutputStream out, int megabytes) throws IOException {
    byte[] spaces = " ".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
    for (int i = 0; i < megabytes; i++) {
      out.write(spaces);
    }
  }

  @Test
  void eachLimitIsRefusedByName() throws Exception {
    try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(dir.resolve("bomb.gz")));
        ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(dir.resolve("bomb.zip")))) {
      zip.putNextEntry(new ZipEntry("nifiTemplate.xml"));
      fill(gzip, 65);
      fill(zip, 65);
    }
    file("deep.json", "{\"flowContents\": {\"comments\": " + "[".repeat(100_000));
    file("deep.xml", "<template>" + "<a>".repeat(100_000));
    flow("nested.json", processor("T", "p", Map.of("k", "${".repeat(100_000))));
    flowWith("${k0}");
    Path config =
        file(
            "c.properties",
            IntStream.range(0, 60)
                .mapToObj(i -> "k%d=${k%d:x}${k%2$d:x}".formatted(i, i + 1))
                .toArray(String[]::new));
    Path deep = file("feeds/deep.yaml", "a: " + "[".repeat(100_000));
    file(
        "feeds/aliases.yaml",
        IntStream.range(0, 30)
            .mapToObj(
                i ->
                    i == 0 ? "a0: &a0 x" : "a%d: &a%1$d [*a%d, *a%2$d, *a%2$d]".formatted(i, i - 1))
            .toArray(String[]::new));
    Stream<Object> flows =
        Stream.of("bomb.gz", "bomb.zip", "deep.json", "deep.xml", "nested.json", "flow.json")
            .map(dir::resolve);

    Run run =
        run(
            command(
                "-Xmx256m",
                Stream.concat(
                        Stream.of("check", "--format=json", "-c", config, "-f", deep.getParent()),
                        flows)
                    .toArray()));

    assertThat(JSON.readTree(run.out()).findValuesAsText("kind"))
        .as(run.toString())
        .hasSize(8)
        .containsOnly("limit-exceeded");
    assertThat(run.out()).contains("64 MB", "200 levels", "64 levels", "16 MB");
  }

  @Test
  void aFlowJustBelowTheLimitResolves() throws Exception {
    Path flow = flowWith("${k}");
    try (OutputStream out = Files.newOutputStream(flow, StandardOpenOption.APPEND)) {
      fill(out, 63);
    }

    assertThat(
            run(command(
                    "-Xmx256m", "resolve", flow, "--set", "k=four", "-o", dir.resolve("out.json")))
                .err())
        .contains("1 value resolved");
    assertThat(dir.resolve("out.json")).hasSize(Files.size(flow));
  }

  @Test
  void aLargeFlowOfSmallMembersFitsASmallHeap() throws Exception {
    String processor =
        """
        {"identifier":"p%d","name":"Store","type":"a.Put","properties":{"Directory":"${k}/in"},\
        "bundle":{"group":"a","artifact":"b","version":"1"},"position":{"x":0,"y":0},\
        "schedulingPeriod":"1 sec","schedulingStrategy":"TIMER_DRIVEN","executionNode":"ALL",\
        "penaltyDuration":"30 sec","yieldDuration":"1 sec","bulletinLevel":"WARN",\
        "runDurationMillis":0,"concurrentlySchedulableTaskCount":1,"scheduledState":"ENABLED",\
        "autoTerminatedRelationships":["success","failure"],"propertyDescriptors":{},\
        "componentType":"PROCESSOR","groupIdentifier":"00000000-0000-0000-0000-000000000000"}""";
    Path flow = dir.resolve("large.json");
    Files.writeString(
        flow,
        IntStream.range(0, 60_000)
            .mapToObj(processor::formatted)
            .collect(Collectors.joining(",", "{\"processors\":[", "]}")));

    assertThat(
            run(command(
                    "-Xmx256m", "resolve", flow, "--set", "k=four", "-o", dir.resolve("out.json")))
                .err())
        .contains("60000 values resolved");
  }

  @Test
  void theLocaleAndDefaultCharsetChangeNothing() throws Exception {
    Path flow =
        flow(
            "flow.json",
            processor(
                "a.ListFile",
                "FILES",
                Map.of("Input Directory", "old", "k", "${config.a:toUpper()}")));
    Object[] call = {
      "resolve",
      flow,
      "-c",
      file("c.properties", "config.a=title é", "nifi.listfile[files].input_directory=/東")
    };

    Run run = run(command("-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-9", call));

    assertThat(run.out()).contains("TITLE É", "/東").isEqualTo(Run.of(call).out());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskLeavesTheOldFile() throws Exception {
    Path out = file("out/flow.json", "old");
    ProcessBuilder limited =
        command("-Xmx64m", "resolve", flowWith("x".repeat(100_000)), "-o", out);
    limited.command().addAll(0, List.of("sh", "-c", "ulimit -f 20; exec \"$@\"", "sh"));

    assertThat(run(limited).err()).contains("unwritable-output");
    assertThat(out).hasContent("old");
    assertThat(out.getParent().toFile().list()).containsExactly("flow.json");
  }

  @Test
  void tenThousandFeedsFitASmallHeapAndAKillLeavesNoPartialFile() throws Exception {
    Path flow =
        flow(
            "flow.json",
            processor(
                "T", "p", Map.of("k", "${metadata.feedName}", "filler", "x".repeat(100_000))));
    Path feeds =
        file(
            "feeds.csv",
            IntStream.range(9_999, 20_000)
                .mapToObj(i -> i == 9_999 ? "feedName" : "f" + i)
                .toArray(String[]::new));
    Path out = dir.resolve("out");
    ProcessBuilder batch = command("-Xmx128m", "resolve", flow, "-f", feeds, "-o", out);
    Process killed = batch.start();
    while (killed.isAlive() && !Files.exists(out.resolve("f10100.json"))) {
      Thread.sleep(2);
    }
    killed.destroyForcibly().waitFor();
    long whole = Files.size(flow) - "${metadata.feedName}".length() + "f10000".length();
    assertThat(out.toFile().listFiles((folder, name) -> name.endsWith(".json")))
        .isNotEmpty()
        .allMatch(file -> file.length() == whole);

    assertThat(run(batch).status()).isZero();
    assertThat(out.toFile().listFiles((folder, name) -> name.endsWith(".json")))
        .hasSize(10_000)
        .allMatch(file -> file.length() == whole);
  }
}
