package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.function.Consumer;

/**
 * A download of a deployed feed has lost its placeholders, and would give every feed its values.
 */
record DeployedDownload(Location file, boolean deployed) {
  static DeployedDownload of(Flow flow) {
    return new DeployedDownload(Location.of(flow.file()), flow.isDeployed());
  }

  void refuse(Stamping stamping, Consumer<Problem> findings) {
    if (deployed && stamping.feed != null) {
      findings.accept(
          Problem.of(
              Kind.NOT_PULLED,
              file,
              "this is the download of a deployed feed, with that feed's values where the template had placeholders;"
                  + " keep the template, and bring the edits into it with flowstamp pull"));
    }
  }
}
