package io.flowstamp.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.nar.LayeredConfigService;
import io.flowstamp.nar.StampFlow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One FlowFile through the {@code StampFlow} processor, {@code nifi-mock}'s own work included. */
public class InsideNifi extends Timed {
  private static final int FLOW_FILES = 100;

  @Param("1")
  public int scale;

  private final List<byte[]> feeds = new ArrayList<>();
  private TestRunner runner;

  @Setup
  public void setUp() throws Exception {
    Workload workload = new Workload(scale);
    Path flow = Files.write(Files.createTempFile("flow", ".json"), workload.json());
    Path config =
        Files.write(Files.createTempFile("config", ".properties"), workload.configLines());
    flow.toFile().deleteOnExit();
    config.toFile().deleteOnExit();
    for (Object fields : workload.feedFields) {
      feeds.add(new ObjectMapper().writeValueAsBytes(fields));
    }
    LayeredConfigService service = new LayeredConfigService();
    runner = TestRunners.newTestRunner(StampFlow.class);
    runner.addControllerService("config", service);
    runner.setProperty(service, "Configuration Files", config.toString());
    runner.enableControllerService(service);
    runner.setProperty("Configuration Service", "config");
    runner.setProperty("Template File", flow.toString());
    runner.enqueue(feeds.get(0));
    runner.run(1, false, true);
    byte[] expected =
        FeedTemplate.compile(flow, workload.config()).stamp(workload.feeds[0]).bytes();
    Workload.requireEqual(
        true,
        Arrays.equals(
            expected, runner.getFlowFilesForRelationship("success").get(0).toByteArray()));
  }

  @Benchmark
  @OperationsPerInvocation(FLOW_FILES)
  public int stampFlow() {
    runner.clearTransferState();
    runner.clearProvenanceEvents();
    for (int i = 0; i < FLOW_FILES; i++) {
      runner.enqueue(feeds.get(next()));
    }
    runner.run(FLOW_FILES, false, false);
    return runner.getFlowFilesForRelationship("success").size();
  }
}
