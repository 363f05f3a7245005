package io.flowstamp.deploy.internal.state;

import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A server's own account of its types, once it has given the same one twice.
 *
 * <p>NiFi builds it anew for each request, with one XML parser for all of them. Of two requests
 * that overlap, most fail, but now and then one succeeds with types or properties left out. A
 * record made with such an answer would have the next run take the group for edited.
 */
public final class RuntimeManifest {
  private static final String PATH = "flow/runtime-manifest";

  private final byte[] bytes;
  private final Descriptors descriptors;

  private RuntimeManifest(byte[] bytes) {
    this.bytes = bytes;
    this.descriptors = Descriptors.parse("the server's runtime manifest", bytes);
  }

  /** Asks the server until two of its answers agree. */
  public static RuntimeManifest read(Rest rest) {
    List<RuntimeManifest> answers = new ArrayList<>(List.of(new RuntimeManifest(rest.bytes(PATH))));
    if (!rest.await(() -> isConfirmed(rest.bytes(PATH), answers))) {
      throw rest.timedOut("waiting for NiFi to describe its types in the same way twice");
    }
    return answers.get(answers.size() - 1);
  }

  /** Leaves the answer, or its equal, last in the list. */
  private static boolean isConfirmed(byte[] answer, List<RuntimeManifest> earlier) {
    if (Arrays.equals(answer, earlier.get(earlier.size() - 1).bytes)) {
      return true;
    }
    // A cluster merges those of its nodes, in no fixed order.
    RuntimeManifest next = new RuntimeManifest(answer);
    boolean known = earlier.stream().anyMatch(it -> it.descriptors.equals(next.descriptors));
    earlier.add(next);
    return known;
  }

  /** The document as it came. */
  public byte[] bytes() {
    return bytes.clone();
  }

  /** What it tells. */
  public Descriptors descriptors() {
    return descriptors;
  }
}
