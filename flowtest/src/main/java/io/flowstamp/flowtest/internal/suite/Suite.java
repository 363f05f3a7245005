package io.flowstamp.flowtest.internal.suite;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.flowstamp.flowtest.internal.file.TestFile;
import io.flowstamp.flowtest.internal.file.TestFile.Case;
import io.flowstamp.flowtest.internal.file.TestFileReader;
import io.flowstamp.flowtest.internal.file.TestFiles;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.internal.NamePattern;
import io.flowstamp.resolve.Resolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The tests of a project in one environment, with their mistakes. It asks no server. */
public final class Suite {

  /** A case whose feeds only other environments have. */
  public record Absent(String name, Location origin, String feeds) {}

  private final Environment environment;
  private final Inventory inventory;
  private final Circuits circuits;
  private final Resolver resolver;
  private final DataFiles data;
  private final List<Trial> trials = new ArrayList<>();
  private final List<Absent> absent = new ArrayList<>();
  private final Map<Problem, Problem> mistakes = new LinkedHashMap<>();
  private final Set<Problem> unresolved = new LinkedHashSet<>();

  private Suite(Environment environment, Inventory inventory) {
    this.environment = environment;
    this.inventory = inventory;
    this.circuits = new Circuits(inventory, environment.descriptors());
    this.resolver = environment.builder().resolver();
    this.data = new DataFiles(environment.project().folder());
  }

  /**
   * The cases that one of the patterns picks, for the feeds that one of {@code only} picks; no
   * pattern picks all.
   *
   * @throws FlowstampException with every mistake, or if there is no such case
   */
  public static Suite of(Environment environment, List<String> patterns, List<String> only) {
    Environment sent = environment.asForetold();
    Suite suite = new Suite(sent, sent.inventory());
    List<Problem> problems = new ArrayList<>(suite.inventory.problems());
    problems.addAll(suite.read(patterns, only));
    problems.addAll(suite.unresolved);
    problems.addAll(suite.mistakes.values());
    if (problems.isEmpty() && suite.trials.isEmpty() && suite.absent.isEmpty()) {
      problems.add(
          Problem.of(
              Kind.UNREADABLE_INPUT,
              Location.of(TestFiles.folder(environment.project()).toString()),
              only.isEmpty()
                  ? "there is no test; flowstamp test --init TEMPLATE writes a first one"
                  : "there is no test for " + String.join(" or ", only)));
    }
    if (!problems.isEmpty()) {
      throw new FlowstampException(problems);
    }
    return suite;
  }

  /**
   * The mistakes of the test files alone. What else is wrong with the project is not among them.
   */
  public static List<Problem> mistakes(Environment environment, List<String> only) {
    if (!Files.isDirectory(TestFiles.folder(environment.project()))) {
      return List.of();
    }
    Environment sent = environment.asForetold();
    List<Problem> faults = new ArrayList<>();
    Suite suite = new Suite(sent, sent.inventory(faults::add));
    // A flow or feed that could not be read would look like a slip in its tests.
    if (faults.isEmpty() && suite.inventory.problems().isEmpty()) {
      suite.read(List.of(), only);
    }
    return List.copyOf(suite.mistakes.values());
  }

  /** Each case for each of its feeds, in the order of the files. */
  public List<Trial> trials() {
    return Collections.unmodifiableList(trials);
  }

  /** The cases that have no feed here. */
  public List<Absent> absent() {
    return Collections.unmodifiableList(absent);
  }

  /** Gives a problem for each pattern that picks nothing. */
  private List<Problem> read(List<String> patterns, List<String> only) {
    List<TestFile> files = new ArrayList<>();
    for (Path path : TestFiles.of(environment.project(), circuits::isFlow)) {
      noting(() -> files.add(TestFileReader.read(path)));
    }
    List<Problem> idle = new ArrayList<>();
    Set<Case> picked = Sets.newIdentityHashSet();
    for (String pattern : patterns) {
      List<Case> whole = pickedBy(pattern, files);
      List<Case> cases = whole.isEmpty() ? pickedBy("*" + pattern + "*", files) : whole;
      picked.addAll(cases);
      if (cases.isEmpty() && mistakes.isEmpty()) {
        idle.add(
            Problem.of(Kind.UNREADABLE_INPUT, pattern, "no test file or case has such a name"));
      }
    }
    Set<Member> chosen = Set.copyOf(inventory.only(only).members());
    for (TestFile file : files) {
      List<Case> cases =
          file.cases().stream().filter(it -> patterns.isEmpty() || picked.contains(it)).toList();
      if (!cases.isEmpty()) {
        noting(() -> bind(file, cases, chosen, !only.isEmpty()));
      }
    }
    return idle;
  }

  private void noting(Runnable work) {
    try {
      work.run();
    } catch (FlowstampException e) {
      e.problems().forEach(it -> mistakes.put(it, it));
    }
  }

  private List<Case> pickedBy(String pattern, List<TestFile> files) {
    return files.stream()
        .flatMap(file -> file.cases().stream().filter(it -> picks(pattern, file, it)))
        .toList();
  }

  private boolean picks(String text, TestFile file, Case one) {
    Path path = file.path();
    Path inProject =
        environment.project().folder().toAbsolutePath().relativize(path.toAbsolutePath());
    return Stream.of(
                one.name(),
                file.template().text(),
                TestFiles.stem(path),
                path.getFileName(),
                inProject)
            .map(String::valueOf)
            .anyMatch(NamePattern.of(text)::fits)
        || Stream.of(path, path.toAbsolutePath())
            .anyMatch(it -> it.normalize().toString().equals(text.replaceFirst("^\\./", "")));
  }

  private void bind(TestFile file, List<Case> cases, Set<Member> chosen, boolean narrowed) {
    List<Member> members =
        members(file, cases, narrowed).stream().filter(chosen::contains).toList();
    for (Member member : narrowed || !file.feeds().isEmpty() ? members : first(members)) {
      try {
        Binder binder =
            new Binder(
                file,
                circuits.of(member),
                new TestTexts(resolver, member.feed().orElse(null)),
                data,
                problem -> mistakes.putIfAbsent(problem, problem.within(member.name())));
        cases.stream().map(binder::bind).forEach(trials::add);
      } catch (FlowstampException e) {
        e.problems().stream().filter(Problem::isError).forEach(unresolved::add);
      }
    }
  }

  private static List<Member> first(List<Member> members) {
    return members.stream().limit(1).toList();
  }

  private List<Member> members(TestFile file, List<Case> cases, boolean narrowed) {
    String template = file.template().text();
    List<Member> all = circuits.membersOf(template);
    if (all.isEmpty() && !circuits.isFlow(template)) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, file.at(file.template()), circuits.noFlow(template));
    }
    Set<Member> picked = new HashSet<>();
    for (Tree written : file.feeds().isEmpty() ? List.of(Tree.of("*")) : file.feeds()) {
      NamePattern pattern = NamePattern.of(written.text());
      List<Member> fitting = all.stream().filter(it -> pattern.picks(it.path())).toList();
      picked.addAll(fitting);
      if (fitting.isEmpty() && !isElsewhere(template, pattern)) {
        List<String> known = all.stream().map(it -> Iterables.getLast(it.path())).toList();
        throw new FlowstampException(
            Kind.UNMATCHED_FEED_ENTRY,
            file.at(written),
            file.feeds().isEmpty()
                ? "no feed uses the template " + template + "; list one to test it with"
                : "no feed of the template %s is named %s%s"
                    .formatted(template, pattern, Nearest.offer(written.text(), known)));
      } else if (fitting.isEmpty() && !narrowed) {
        cases.forEach(it -> absent.add(new Absent(it.name(), it.origin(), written.text())));
      }
    }
    return all.stream().filter(picked::contains).toList();
  }

  /** Feeds differ by environment, and a test of one that is tried in dev is no mistake in prod. */
  private boolean isElsewhere(String template, NamePattern pattern) {
    for (Environment other : environment.project().environments()) {
      try {
        Inventory there = other.asForetold().inventory(fault -> {});
        if (new Circuits(there, Descriptors.none())
            .membersOf(template).stream().anyMatch(it -> pattern.picks(it.path()))) {
          return true;
        }
      } catch (FlowstampException ignored) {
        // The check of that environment tells of it.
      }
    }
    return false;
  }
}
