package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.extract.Tactics.Tactic;
import io.flowstamp.adopt.internal.extract.TemplateDraft.Conventions;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.adopt.internal.text.Piece.Word;
import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One attempt at the content of a project. */
final class ProjectDraft {
  /** A copy that a member of the project must give back. */
  record Original(Lineup lineup, int copy) {}

  /** A template, and how many feeds and fields it has. */
  record Drafted(Tree json, int feeds, List<String> fields) {}

  private static final String ENVIRONMENT = "config.environment";
  private static final String SERVICES = "services";

  private final ExtractRequest request;
  private final Conventions conventions;
  private final NamePool templateNames = new NamePool(List.of(Member.SHARED, SERVICES));
  private final Set<String> feedNames = new HashSet<>();
  private final List<Element> home;

  final Map<String, Drafted> templates = new LinkedHashMap<>();
  final List<FeedRow> feeds = new ArrayList<>();
  final Map<String, String> rules = new LinkedHashMap<>();
  final Map<String, Map<String, String>> profiles = new LinkedHashMap<>();
  final Map<String, List<Map.Entry<String, String>>> prose = new LinkedHashMap<>();
  final List<Problem> notes = new ArrayList<>();
  Optional<Tree> services = Optional.empty();

  /** The flows that several templates hold, by the names of their files. */
  final Map<String, Tree> parts = new LinkedHashMap<>();

  /** Whether drafting has changed the tactics, so that it must start again. */
  boolean outdated;

  /** For each environment, what its members must give back: the services first, then the feeds. */
  final List<List<Original>> originals = new ArrayList<>();

  private ProjectDraft(ExtractRequest request, Conventions conventions, List<Element> home) {
    this.request = request;
    this.conventions = conventions;
    this.home = home;
  }

  static ProjectDraft of(
      ExtractRequest request, List<Lineup> lineups, Optional<Lineup> services, Tactics tactics) {
    NamePool keys = new NamePool(List.of(ENVIRONMENT));
    boolean ofFeeds = request.ofFeeds();
    boolean oneFlow = !ofFeeds || request.copies().size() == 1;
    ProjectDraft draft =
        new ProjectDraft(
            request,
            new Conventions(
                request.copies(),
                services.map(it -> it.model().all(Sort.SERVICE)).orElse(List.of()),
                ofFeeds,
                oneFlow,
                keys,
                new SecretVariables(keys, request),
                tactics),
            request.server().isPresent() ? request.home() : List.of());
    request.profiles().forEach(profile -> draft.profiles.put(profile, new LinkedHashMap<>()));
    IntStream.range(0, Math.max(1, request.profiles().size()))
        .forEach(i -> draft.originals.add(new ArrayList<>()));
    // No feed may have the name of a category.
    draft.feedNames.add(Member.SHARED);
    request.copies().stream()
        .map(copy -> draft.category(copy).name())
        .filter(name -> !name.isEmpty())
        .forEach(name -> draft.feedNames.add(Category.plain(name)));
    services.ifPresent(lineup -> draft.separate(lineup, true));
    lineups.forEach(lineup -> draft.separate(lineup, false));
    return draft;
  }

  /** Moves the groups that templates share into parts; says whether there were any. */
  boolean shareParts() {
    SharedParts shared =
        SharedParts.of(
            request.copies().get(0).flow(), Maps.transformValues(templates, Drafted::json));
    parts.putAll(shared.parts());
    templates.replaceAll((name, it) -> new Drafted(shared.template(name), it.feeds(), it.fields()));
    return !parts.isEmpty();
  }

  SecretVariables secrets() {
    return conventions.secrets();
  }

  /** Copies that differ where no field can stand get templates of their own. */
  private void separate(Lineup lineup, boolean ofServices) {
    List<Slot> slots = Slots.of(lineup);
    List<List<Slot>> ofSections = new ArrayList<>();
    List<Slot> parting =
        new ArrayList<>(slots.stream().filter(slot -> parts(lineup, slot)).toList());
    for (Section section : lineup.sections()) {
      List<Slot> own = Slots.of(section, lineup);
      ofSections.add(own);
      for (Slot slot : Iterables.filter(own, it -> parts(lineup, it))) {
        if (section.repeated()) {
          spellOutOddBranches(section, slot);
          return;
        }
        // A copy that lacks the element may go with any.
        List<@Nullable String> values =
            new ArrayList<>(Collections.nCopies(lineup.size(), slot.values().get(0)));
        for (int row = 0; row < section.feeds().size(); row++) {
          values.set(section.feeds().get(row), slot.values().get(row));
        }
        parting.add(slot.with(values));
      }
    }
    if (parting.isEmpty()) {
      add(lineup, TemplateDraft.of(lineup, slots, ofSections, conventions), ofServices);
      return;
    }
    List<Integer> all = IntStream.range(0, lineup.size()).boxed().toList();
    var variants =
        Multimaps.index(all, i -> parting.stream().map(slot -> variant(slot, i)).toList()).asMap();

    noteParting(lineup, parting);
    for (Collection<Integer> alike : variants.values()) {
      List<Copy> copies = alike.stream().map(lineup.copies()::get).toList();
      Lineups.join(Lineup.byShape(copies), copies, conventions.tactics().freedom(true))
          .forEach(part -> separate(part, false));
    }
  }

  private void spellOut(Section list) {
    conventions.tactics().spellOut(list);
    outdated = true;
  }

  /** A few branches that no item can give do not cost the others their list. */
  private void spellOutOddBranches(Section list, Slot slot) {
    Set<Integer> odd = oddRows(slot);
    if (TemplateDraft.areExceptions(odd.size(), list.lineup().size())) {
      boolean takenOut = false;
      for (int row : odd) {
        takenOut |= conventions.tactics().spellOut(list, row);
      }
      // One that was out already has come back as the single item of its copy.
      if (takenOut) {
        outdated = true;
        return;
      }
    }
    spellOut(list);
  }

  /** The rows that cannot share a template with most. */
  private static Set<Integer> oddRows(Slot slot) {
    // A value can stand beside the empty text, and beside none.
    Column texts = slot.column();
    boolean anyValue = isEmptyAndUnset(slot);
    List<Integer> rows =
        IntStream.range(0, texts.size())
            .filter(row -> !anyValue || texts.get(row).isEmpty())
            .boxed()
            .toList();
    Collection<Integer> usual =
        Collections.max(
            Multimaps.index(rows, row -> Optional.ofNullable(slot.values().get(row)))
                .asMap()
                .values(),
            Comparator.comparingInt(Collection::size));
    return Sets.difference(Set.copyOf(rows), Set.copyOf(usual));
  }

  private void noteParting(Lineup lineup, List<Slot> parting) {
    Slot cause = parting.get(0);
    int other = 1;
    while (Objects.equals(cause.values().get(other), cause.values().get(0))) {
      other++;
    }
    Copy odd = lineup.copies().get(other);
    String reason =
        "%s and %s differ here in a way that no placeholder can give"
            .formatted(lineup.copies().get(0), odd);
    String place = lineup.model().label(cause.element()) + " / " + cause.key();
    if (!request.ofFeeds()) {
      throw new FlowstampException(
          List.of(
              Problem.of(Kind.NOT_EXTRACTED, place, reason + "; make them alike in NiFi")
                  .from(odd.group().location())));
    }
    notes.add(
        Problem.of(Kind.NOT_EXTRACTED, place, reason + ", so they have different templates")
            .as(Severity.NOTE));
  }

  /**
   * A template that holds the empty text cannot be unset, but the other copies may stay together.
   */
  private static Object variant(Slot slot, int copy) {
    String value = slot.values().get(copy);
    return isEmptyAndUnset(slot) ? "".equals(value) : Optional.ofNullable(value);
  }

  private static boolean isEmptyAndUnset(Slot slot) {
    return slot.part() != Part.STRUCTURE
        && slot.values().contains("")
        && slot.values().contains(null);
  }

  private boolean parts(Lineup lineup, Slot slot) {
    Tactic tactic = conventions.tactics().of(lineup.shape(), slot);
    if (slot.part() == Part.STRUCTURE) {
      return slot.differs() && (tactic != Tactic.CUT || !OwnLists.isSetByRule(slot.key()));
    }
    return slot.differs() && (tactic == Tactic.SEPARATE || isEmptyAndUnset(slot));
  }

  private void add(Lineup lineup, TemplateDraft draft, boolean ofServices) {
    Prose said = Prose.of(lineup, conventions.secrets()::masked);
    String name = ofServices ? SERVICES : templateNames.claim(FeedNaming.ofTemplate(lineup));
    Tree json;
    if (request.ofFeeds() && !ofServices) {
      json = addFeeds(lineup, draft, said, name);
    } else {
      json = addEnvironments(draft, said);
      if (!ofServices) {
        String feed = name.replace('-', '_');
        feeds.add(
            new FeedRow(
                "",
                SystemName.of(feed),
                new LinkedHashMap<>(Map.of("feedName", feed)),
                Map.of(),
                List.of()));
      }
    }
    if (ofServices) {
      services = Optional.of(json);
    } else {
      int count = request.ofFeeds() ? lineup.size() : 1;
      templates.put(
          name,
          new Drafted(
              json,
              count,
              ImmutableList.copyOf(
                  Iterables.concat(draft.lists.keySet(), draft.columns.keySet()))));
    }
    rules.putAll(draft.rules);
    draft.needless.forEach(this::spellOut);
    if (request.ofFeeds() && Strangers.areIn(lineup, draft.values())) {
      outdated |=
          conventions.tactics().keepApart(lineup, Strangers.oddest(lineup, draft.columns.values()));
    }
    for (int i = 0; i < lineup.size(); i++) {
      originals.get(request.ofFeeds() ? 0 : i).add(new Original(lineup, i));
      var aside = said.setAside(i);
      if (!aside.isEmpty()) {
        String copy =
            request.ofFeeds()
                ? feeds.get(feeds.size() - lineup.size() + i).name()
                : request.profiles().get(i);
        prose.computeIfAbsent(copy, it -> new ArrayList<>()).addAll(aside);
      }
    }
  }

  private Tree addEnvironments(TemplateDraft draft, Prose said) {
    Map<Word, String> given =
        request.ofFeeds() ? Map.of() : Map.of(Word.of(new Column(request.profiles())), ENVIRONMENT);
    Tree json = draft.finish(given, draft.cut(given.keySet()), said);
    for (int i = 0; i < request.profiles().size(); i++) {
      String profile = request.profiles().get(i);
      Map<String, String> own = profiles.computeIfAbsent(profile, it -> new LinkedHashMap<>());
      if (json.render().contains("${" + ENVIRONMENT)) {
        own.put(ENVIRONMENT, profile);
      }
      for (var column : draft.columns.entrySet()) {
        String value = column.getValue().get(i);
        if (!value.isEmpty() || column.getKey().startsWith("config.")) {
          own.put(column.getKey(), value);
        }
      }
    }
    return json;
  }

  private Tree addFeeds(Lineup lineup, TemplateDraft draft, Prose said, String template) {
    FeedNaming first =
        FeedNaming.of(
            lineup,
            request.copies(),
            Column.of(lineup.size(), i -> category(lineup.copies().get(i)).name()));
    var cuts = draft.cut(first.words().keySet());
    FeedNaming naming = first.improvedBy(cuts.values()).unlike(feedNames);
    Map<Word, String> given = naming.words();
    Tree json = draft.finish(given, naming.equals(first) ? cuts : draft.cut(given.keySet()), said);
    for (int i = 0; i < lineup.size(); i++) {
      Category category = category(lineup.copies().get(i));
      Map<String, String> cells = new LinkedHashMap<>();
      String systemName = naming.systemNames().get(i);
      cells.put("feedName", naming.names().get(i));
      cells.put(
          "systemFeedName",
          systemName.equals(SystemName.of(naming.names().get(i))) ? "" : systemName);
      cells.putAll(category.cells());
      cells.put("templateName", template);
      for (var column : draft.columns.entrySet()) {
        cells.put(column.getKey(), column.getValue().get(i));
      }
      if (request.server().isPresent()) {
        cells.put("deploy.formerly", formerly(lineup.copies().get(i)));
      }

      Map<String, List<Object>> lists = new LinkedHashMap<>();
      for (var list : draft.lists.entrySet()) {
        lists.put(list.getKey(), list.getValue().get(i));
      }
      feeds.add(new FeedRow(category.systemName(), systemName, cells, lists, draft.entries.get(i)));
    }
    return json;
  }

  /** That of the group around a copy, unless that is the top. */
  private Category category(Copy copy) {
    List<Element> above = copy.ancestors();
    return above.size() > Math.max(1, home.size())
        ? Category.of(above.get(above.size() - 1).name(), request.server().isPresent())
        : Category.NONE;
  }

  /** Its path below the parent, or its id where names would not tell which group is meant. */
  private String formerly(Copy copy) {
    List<Element> steps = new ArrayList<>(copy.ancestors());
    steps.add(copy.group());
    return ExtractRequest.pathBelow(steps.subList(home.size() - 1, steps.size()))
        .orElse(copy.group().instanceId());
  }
}
