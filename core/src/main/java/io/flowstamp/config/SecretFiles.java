package io.flowstamp.config;

import com.google.common.base.Joiner;
import io.flowstamp.internal.config.Line;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.input.Listing;
import io.flowstamp.internal.input.SecretText;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads secrets as Kubernetes and Docker mount them: each is the whole of a file. */
final class SecretFiles {
  private SecretFiles() {}

  static String text(Path file) {
    return SecretText.of(Location.of(file.toString()), Limits.read(file));
  }

  /** A key for each file, named by its path with dots. */
  static List<Line> keysIn(Path folder) {
    List<Line> lines = new ArrayList<>();
    for (Path file : Listing.files(folder)) {
      String key = Joiner.on('.').join(folder.relativize(file));
      Location origin = Location.of(file.toString());
      if (key.matches("application(-.+)?\\.(properties|ya?ml)")) {
        String message = "in a folder each file is the value of one key; name this file by itself";
        throw new FlowstampException(Kind.MALFORMED_INPUT, origin, message);
      }
      try {
        lines.add(new Line(key, text(file), origin, null, true));
      } catch (FlowstampException e) {
        // A key store may lie beside the passwords, and is at fault only if something reads it.
        lines.add(new Line(key, "", origin, e.problems().get(0).message(), true));
      }
    }
    return lines;
  }
}
