package io.flowstamp.deploy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the flows of one run have in common.
 *
 * @param paths where each of them lives
 * @param overwrite whether what people made or edited may be replaced
 * @param sharedPorts the input ports of each shared flow of this run
 * @param settled for each parameter context that one of them has dealt with, a digest of its
 *     content
 */
record Rollout(
    Set<List<String>> paths,
    boolean overwrite,
    Map<String, List<String>> sharedPorts,
    Map<String, String> settled) {

  Rollout(boolean overwrite) {
    this(new HashSet<>(), overwrite, new HashMap<>(), new HashMap<>());
  }
}
