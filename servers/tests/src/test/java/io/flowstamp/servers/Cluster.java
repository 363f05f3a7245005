package io.flowstamp.servers;

import static io.flowstamp.servers.Nifi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import org.awaitility.Awaitility;

/**
 * Two nodes of NiFi 2.
 *
 * @param first the node that runs ZooKeeper, and so must stay
 * @param second the node that may be lost
 */
public record Cluster(Nifi first, Nifi second) implements AutoCloseable {
  public static Cluster start() throws IOException, InterruptedException {
    List<Integer> ports = List.of(NifiProcess.freePort(), NifiProcess.freePort());
    List<NifiProcess> nodes =
        ClusterNodes.configure("cluster", ports, TestNar.install(NifiProcess.emptyHome("cluster")));
    NifiProcess.startAll(nodes);
    Cluster cluster =
        new Cluster(node(nodes.get(0), ports.get(0)), node(nodes.get(1), ports.get(1)));
    cluster.awaitConnected(2);
    return cluster;
  }

  private static Nifi node(NifiProcess process, int port) {
    URI url = URI.create("http://127.0.0.1:" + port);
    return new Nifi(NifiVersion.V2, process, url, HttpClient.newBuilder());
  }

  /** Kills the second node. The cluster needs some seconds to notice. */
  public void loseSecond() {
    second.process.kill();
  }

  /** Starts the second node again, and waits until it has joined. */
  public void regainSecond() throws IOException, InterruptedException {
    second.process.start();
    awaitConnected(2);
  }

  /** Waits until the second node asks to join, which the cluster then takes a moment over. */
  public void awaitSecondKnocking() {
    Awaitility.await()
        .atMost(NifiProcess.STARTUP)
        .untilAsserted(() -> assertThat(statuses()).doesNotContain("DISCONNECTED"));
  }

  private List<String> statuses() {
    return first.get("/controller/cluster").findValuesAsText("status");
  }

  /** Waits until so many nodes are connected, and the first one serves the flow. */
  public void awaitConnected(int count) {
    eventually(
        () -> {
          assertThat(statuses()).filteredOn("CONNECTED"::equals).hasSize(count);
          first.root();
        });
  }

  @Override
  public void close() {
    second.process.kill();
    first.process.kill();
  }
}
