package io.flowstamp.review.internal.page;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Setting;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Lineage;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import io.flowstamp.review.internal.compare.TemplateElements;
import io.flowstamp.review.internal.page.Chapter.Route;
import io.flowstamp.review.internal.page.Remarks.Presence;
import io.flowstamp.review.internal.page.Row.Fact;
import io.flowstamp.review.internal.page.Row.Reason;
import io.flowstamp.review.internal.page.Row.Shown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stamping has to say of each element of its template. */
public final class Explanation {

  private final Chapter chapter;
  private final ContextCards contexts;
  private final Set<Element> leftOut;
  private final ListMultimap<Element, Change> outcomes = ArrayListMultimap.create();
  private final ListMultimap<Element, Problem> problems = ArrayListMultimap.create();

  private Explanation(Chapter chapter, ContextCards contexts, Set<Element> leftOut) {
    this.chapter = chapter;
    this.contexts = contexts;
    this.leftOut = leftOut;
  }

  /** Reads a stamping, and tells the chapter of its template what names and routes that gives. */
  public static Explanation of(StampedFlow flow, TemplateElements template, Chapter chapter) {
    Lineage lineage = Lineage.of(template.definition(), result(flow));
    Set<Element> leftOut = new HashSet<>(template.definition().elements());
    for (Element sent : lineage.stamped().elements()) {
      Optional<Element> origin = lineage.of(sent);
      origin.ifPresent(leftOut::remove);
      if (sent.sort() == Sort.CONNECTION && origin.isPresent()) {
        chapter.reroute(origin.get(), Route.of(lineage.stamped(), sent).between(lineage::of));
      }
    }
    flow.feed().ifPresent(feed -> chapter.listedAt(feed.origin()));
    Explanation it = new Explanation(chapter, ContextCards.of(flow, lineage, chapter), leftOut);
    Set<Problem> unclaimed = new LinkedHashSet<>(flow.problems());
    for (Change change : flow.explanation()) {
      Element home = template.home(change.component());
      it.outcomes.put(home, change);
      change.problems().forEach(unclaimed::remove);
      if (change.key().equals("@name")
          && !home.equals(template.definition().top())
          && home.sort() != Sort.PARAMETER_CONTEXT) {
        chapter.rename(home, Strings.nullToEmpty(change.shownAfter()));
      }
    }
    for (Problem problem : unclaimed) {
      Element home =
          flow.template().components().stream()
              .filter(component -> (problem.place() + " / ").startsWith(component + " / "))
              .findFirst()
              .map(template::home)
              .or(() -> chapter.writtenAt(problem.origin()))
              .orElse(template.definition().top());
      it.problems.put(home, problem);
    }
    return it;
  }

  // A flow that failed has no bytes of its own to give, but what did resolve is known.
  private static byte[] result(StampedFlow flow) {
    String owner = flow.feed().map(Feed::categoryAndFeedName).orElse("");
    return flow.template().splicer().splice(flow.resolution(), owner).bytes();
  }

  /** What the feed has in an element: each value as it is sent, and every problem. */
  public Remarks resultOf(Element element) {
    Remarks all = on(element);
    Map<String, String> keys = new HashMap<>();
    for (Change change : outcomes.get(element)) {
      if (change.key().startsWith(Change.RENAMED_KEY)) {
        keys.put(
            change.key().substring(Change.RENAMED_KEY.length()),
            Strings.nullToEmpty(change.shownAfter()));
      }
    }
    List<Row> values =
        Stream.concat(all.decided().stream(), all.untouched().stream())
            .filter(row -> !row.key().startsWith(Change.RENAMED_KEY) && !row.key().equals("@name"))
            .map(row -> row.result(Optional.ofNullable(keys.get(row.key()))))
            .toList();
    return new Remarks(
        all.status(), all.presence(), all.allProblems(), List.of(), values, "", all.links());
  }

  Remarks on(Element element) {
    if (contexts.isOwn(element)) {
      return contexts.remarksOnOwn(element);
    }
    List<Change> changes = outcomes.get(element);
    List<Row> decided =
        new ArrayList<>(changes.stream().map(change -> row(element, change)).toList());
    decided.sort(Comparator.comparing(row -> !row.tally().isFaulty()));
    Set<String> keys = changes.stream().map(Change::key).collect(Collectors.toSet());
    List<Row> untouched = new ArrayList<>();
    for (Row row : chapter.untouched(element, keys, contexts::of)) {
      (contexts.overriding(element, row.key()).isEmpty() ? untouched : decided).add(row);
    }
    return new Remarks(
        status(element, changes),
        leftOut.contains(element) ? Presence.ABSENT : Presence.KEPT,
        problems.get(element),
        decided.stream().map(row -> row.with(contexts.overriding(element, row.key()))).toList(),
        untouched,
        "as in the template",
        contexts.around(element));
  }

  private String status(Element element, List<Change> changes) {
    if (leftOut.contains(element)) {
      return Iterables.any(changes, it -> it.setting() == Setting.BYPASS && it.isRemoval())
          ? "bypassed"
          : "left out";
    }
    if (element.sort() == Sort.PARAMETER_CONTEXT) {
      return contexts.status(element);
    }
    // NiFi exports every service as disabled, and starting a flow enables them.
    String enabled =
        element.component() == null || element.sort() == Sort.SERVICE
            ? null
            : element.component().settings().get(Setting.ENABLED);
    for (Change change : changes) {
      enabled = change.setting() == Setting.ENABLED ? change.after() : enabled;
    }
    return "false".equals(enabled) ? "disabled" : "";
  }

  private Row row(Element element, Change change) {
    Fact source = offer(change, change.source());
    return new Row(
        change.property().descriptor().displayName(),
        change.key(),
        values(element, change),
        List.of(
            new Reason(
                "From",
                "",
                List.of(
                    change.source().rank().isRule()
                        ? source
                        : new Fact(source.name(), "", source.origin()))),
            new Reason(
                "Read", "", change.references().stream().map(read -> read(change, read)).toList()),
            new Reason(
                "At run time",
                "",
                change.deferred().stream().distinct().map(key -> deferred(change, key)).toList()),
            new Reason(
                "Lost",
                "lost",
                change.lost().stream().map(loser -> offer(change, loser)).toList())),
        List.of(),
        change.problems(),
        change.isEffective() || change.isWithheld());
  }

  private List<Shown> values(Element element, Change change) {
    Shown before = shown("Before", "before", element, change.shownBefore());
    if (Problem.anyError(change.problems())) {
      return List.of(before, Shown.absent("After", "failed", "not resolved"));
    }
    if (change.isWithheld()) {
      return List.of(before, Shown.absent("After", "after", "a secret, left out of files"));
    }
    if (change.outsideService()) {
      List<Link> service = chapter.sharedService(change.after()).stream().toList();
      return List.of(before, Shown.of("After", "after", change.shownAfter(), service));
    }
    boolean open = Iterables.any(change.problems(), it -> it.kind() == Kind.LEFT_UNRESOLVED);
    return change.isEffective()
        ? List.of(before, shown("After", open ? "open" : "after", element, change.shownAfter()))
        : List.of(
            shown(
                open ? "Unresolved" : "Stays", open ? "open" : "", element, change.shownBefore()));
  }

  private Shown shown(String word, String style, Element user, @Nullable String text) {
    return Shown.of(word, style, text, chapter.links(user, text, contexts::of));
  }

  private static Fact offer(Change change, Source source) {
    return new Fact(source.label(), change.shownText(source), source.origin().toString());
  }

  private static Fact read(Change change, Reference read) {
    String lower =
        read.overrides().isEmpty() ? "" : ", over " + Joiner.on(", ").join(read.overrides());
    return new Fact(
        read.name(), change.shownValue(read), Objects.toString(read.origin(), "the feed") + lower);
  }

  private static Fact deferred(Change change, Deferred key) {
    return new Fact(
        key.name(), change.shownValue(key), key.parameter() ? "a parameter" : "a variable");
  }
}
