package io.flowstamp.project;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.io.MoreFiles;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.ProjectFile.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that are named for an environment, as {@code feeds-prod.csv} is. An environment needs
 * none, so one that missed its name by a slip would leave production with the base values.
 */
final class EnvironmentFiles {
  private static final String CONFIGURATION =
      Config.ENDINGS.stream().map(Pattern::quote).collect(joining("|", "(?:", ")"));

  // A workbook is found too, so that it is refused and not passed over.
  private static final String LIST =
      Stream.concat(FeedList.ENDINGS.stream(), FeedList.WORKBOOKS.stream())
          .collect(joining("|", "(?i:\\.(?:", "))?"));

  private EnvironmentFiles() {}

  /** The lists of feeds beside the project's own, by the name that follows the dash. */
  static ListMultimap<String, Path> feedLists(ProjectFile project) {
    List<Path> lists = project.feeds();
    ListMultimap<String, Path> found =
        beside(lists.isEmpty() ? List.of(project.path().resolveSibling("feeds")) : lists, LIST);
    found.values().removeIf(lists::contains);
    return found;
  }

  /** The files that an environment would not read, though they were meant for it. */
  static List<Problem> stray(ProjectFile project) {
    ListMultimap<String, Path> profiles = beside(project.config(), CONFIGURATION);
    ListMultimap<String, Path> lists = feedLists(project);
    Set<String> environments = new HashSet<>();
    Set<String> taken = new HashSet<>();
    for (Target target : project.environments()) {
      environments.add(target.name());
      taken.add(target.name());
      taken.addAll(target.profiles());
    }
    List<Problem> problems = new ArrayList<>();
    for (Target target : project.environments()) {
      if (target.hasOwnProfile()) {
        problems.addAll(stray(target, profiles, taken, ", or list the environment's profiles"));
      }
      problems.addAll(stray(target, lists, environments, ""));
    }
    return problems;
  }

  private static List<Problem> stray(
      Target target, ListMultimap<String, Path> files, Set<String> taken, String otherwise) {
    String name = target.name();
    return files.entries().stream()
        .filter(it -> !files.containsKey(name) && !taken.contains(it.getKey()))
        .filter(
            it ->
                it.getKey().equalsIgnoreCase(name)
                    || Nearest.isSlip(it.getKey(), name)
                    || target.formerly().contains(it.getKey()))
        .map(it -> "%s would not read %s; rename one%s".formatted(name, it.getValue(), otherwise))
        .map(message -> Problem.of(Kind.MALFORMED_INPUT, target.origin(), message))
        .toList();
  }

  private static ListMultimap<String, Path> beside(List<Path> bases, String ending) {
    ListMultimap<String, Path> found = MultimapBuilder.treeKeys().arrayListValues().build();
    for (Path base : bases) {
      String stem =
          Files.isDirectory(base)
              ? String.valueOf(base.getFileName())
              : MoreFiles.getNameWithoutExtension(base);
      Pattern sibling = Pattern.compile(Pattern.quote(stem) + "-(.+?)" + ending);
      String[] names = base.toAbsolutePath().resolveSibling("").toFile().list();
      for (String name :
          names == null ? List.<String>of() : Arrays.stream(names).sorted().toList()) {
        Matcher named = sibling.matcher(name);
        if (named.matches() && !found.containsEntry(named.group(1), base.resolveSibling(name))) {
          found.put(named.group(1), base.resolveSibling(name));
        }
      }
    }
    return found;
  }
}
