package io.flowstamp.servers;

import static io.flowstamp.servers.NifiProcess.freePort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The nodes of a NiFi 2 cluster; the first one runs ZooKeeper. NiFi opens each node's protocol port
 * on all interfaces, and has no setting against that. Every other socket is on 127.0.0.1.
 */
final class ClusterNodes {
  private static final String LOOPBACK = "127.0.0.1";

  private ClusterNodes() {}

  /**
   * A node for each of these web ports, with further {@code nifi.properties}, yet to be started.
   */
  static List<NifiProcess> configure(String name, List<Integer> ports, Map<String, String> more)
      throws IOException, InterruptedException {
    int zooKeeper = freePort();
    List<NifiProcess> nodes = new ArrayList<>();
    for (int port : ports) {
      Path home = NifiProcess.emptyHome(name + "-node" + (nodes.size() + 1));
      Map<String, String> settings = membership(ports.size(), LOOPBACK + ":" + zooKeeper);
      settings.putAll(more);
      settings.put("nifi.web.http.port", String.valueOf(port));
      if (nodes.isEmpty()) {
        Files.writeString(
            home.resolve("zookeeper.properties"),
            "tickTime=1000\ndataDir=./data/zookeeper\nclientPort=%d\nclientPortAddress=%s\n"
                .formatted(zooKeeper, LOOPBACK));
        settings.put("nifi.state.management.embedded.zookeeper.start", "true");
        settings.put("nifi.state.management.embedded.zookeeper.properties", "zookeeper.properties");
      }
      nodes.add(NifiProcess.configure(NifiVersion.V2, home, settings));
      Path state = home.resolve("state.xml");
      Files.writeString(
          state, Files.readString(state).replace("ZOOKEEPER", LOOPBACK + ":" + zooKeeper));
    }
    return nodes;
  }

  private static Map<String, String> membership(int size, String zooKeeper) throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("nifi.cluster.is.node", "true");
    settings.put("nifi.cluster.node.address", LOOPBACK);
    settings.put("nifi.cluster.node.protocol.port", String.valueOf(freePort()));
    settings.put("nifi.cluster.load.balance.host", LOOPBACK);
    settings.put("nifi.cluster.load.balance.port", String.valueOf(freePort()));
    settings.put("nifi.cluster.protocol.is.secure", "false");
    settings.put("nifi.cluster.flow.election.max.candidates", String.valueOf(size));
    settings.put("nifi.cluster.leader.election.implementation", "CuratorLeaderElectionManager");
    settings.put("nifi.zookeeper.connect.string", zooKeeper);
    settings.put("nifi.state.management.provider.cluster", "zookeeper");
    // A lost node counts as such after ten seconds rather than forty.
    settings.put("nifi.cluster.protocol.heartbeat.interval", "1 sec");
    settings.put("nifi.cluster.protocol.heartbeat.missable.max", "10");
    // A node that has just started may need longer than the usual five seconds.
    settings.put("nifi.cluster.node.read.timeout", "60 sec");
    return settings;
  }
}
