package io.flowstamp.deploy.internal.state;

import io.flowstamp.nifi.internal.definition.FlowDefinition;
import java.util.List;

/** Parents for the tests that plan without a server. */
public final class Parents {
  private Parents() {}

  /** The top group of a download. */
  public static LiveGroup of(FlowDefinition download) {
    return LiveGroup.of(download, download.top(), List.of(), Records.NONE);
  }
}
