package io.flowstamp.project;

import com.google.common.io.MoreFiles;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.ProjectFile.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a profile's file that misses its environment by a slip. An environment needs no file, so
 * production would otherwise get the base values without a word.
 */
final class StrayProfiles {
  private StrayProfiles() {}

  static List<Problem> in(ProjectFile project) {
    Map<String, Path> files = new TreeMap<>();
    project.config().forEach(base -> collect(base, files));
    Set<String> taken = new HashSet<>();
    for (Target target : project.environments()) {
      taken.add(target.name());
      taken.addAll(target.profiles());
    }
    List<Problem> problems = new ArrayList<>();
    for (Target target : project.environments()) {
      String name = target.name();
      if (!target.hasOwnProfile() || files.containsKey(name)) {
        continue;
      }
      files.forEach(
          (profile, file) -> {
            if (!taken.contains(profile)
                && (profile.equalsIgnoreCase(name) || Nearest.isSlip(profile, name))) {
              String message =
                  "%s would not read %s; rename one, or list the environment's profiles";
              problems.add(
                  Problem.of(Kind.MALFORMED_INPUT, target.origin(), message.formatted(name, file)));
            }
          });
    }
    return problems;
  }

  private static void collect(Path base, Map<String, Path> byProfile) {
    Pattern sibling =
        Pattern.compile(
            Pattern.quote(MoreFiles.getNameWithoutExtension(base)) + "-(.+)\\.(properties|ya?ml)");
    String[] names = base.toAbsolutePath().resolveSibling("").toFile().list();
    for (String name : names == null ? new String[0] : names) {
      Matcher profile = sibling.matcher(name);
      if (profile.matches()) {
        byProfile.put(profile.group(1), base.resolveSibling(name));
      }
    }
  }
}
