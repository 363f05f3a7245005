package io.flowstamp.metadata;

import io.flowstamp.internal.kylo.KyloTable;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.internal.lists.CommaText;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Tree.Shape;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The data of one feed, which {@code ${metadata.…}} reads. Immutable. Its values are never searched
 * for placeholders, except in the entries that steer it: {@code config}, {@code properties} and
 * {@code schedule}.
 */
public final class Feed {
  /** What the names of a feed's fields start with in a placeholder. */
  public static final String PREFIX = "metadata.";

  /**
   * What the fields start with that give a parameter context its whole name.
   *
   * @hidden
   */
  public static final String OWN_CONTEXT = PREFIX + "ownContext";

  private static final String TABLE = "metadata.table.";

  // Without these a feed goes on, so one typed in another case would be ignored silently.
  private static final List<String> MEANINGFUL =
      List.of("category", "config", "properties", "schedule", "inputProcessorName");

  // Kylo's own templates read these, and Kylo's feeds often lack them.
  private static final Set<String> NULL_WHEN_ABSENT =
      Set.of(
          "metadata.description",
          "metadata.dataOwner",
          "metadata.sourceDataSetIds",
          "metadata.hadoopSecurityGroups",
          "metadata.hadoopAuthorizationType",
          "metadata.dataTransformation.dataTransformScript",
          "metadata.dataTransformation.datasourceIds",
          "metadata.dataTransformation.catalogDataSourceIdsString",
          "metadata.table.feedTblProperties",
          "metadata.table.incrementalDateField",
          "metadata.table.sourceTableIncrementalDateField");

  private final Tree data;
  private final Location origin;
  private final boolean trusted;
  private final Columns columns;
  private final @Nullable Location ownOrigin;
  private final String name;
  private final String category;
  private final Tree config;
  private final boolean steers;

  // Each item of a text is asked for by itself, which must not split the text anew.
  private final Map<String, List<Tree>> splitTexts = new ConcurrentHashMap<>();

  private Feed(
      Tree data, Location origin, boolean trusted, Columns columns, @Nullable Location ownOrigin) {
    this.columns = columns;
    this.ownOrigin = ownOrigin;
    this.data = data;
    this.origin = origin;
    this.trusted = trusted;
    this.name = data.get("categoryAndFeedName").text();
    this.category = data.get("category").get("systemName").text();
    this.config = data.get("config");
    this.steers =
        !data.get("properties").items().isEmpty()
            || !data.get("schedule").isNothing()
            || !data.get("inputProcessorName").text().isEmpty()
            || !data.get("inputProcessorType").text().isEmpty();
  }

  /** A feed of nested maps, collections and scalars. Top-level keys may be dotted paths. */
  public static Feed of(Map<String, ? extends @Nullable Object> fields) {
    return of(Tree.of(fields), Location.of("feed"));
  }

  /**
   * Reads one JSON object; {@code source} names it in reports.
   *
   * @throws FlowstampException if it is none
   */
  public static Feed fromJson(String source, byte[] json) {
    return of(Json.read(source, json), Location.of(source));
  }

  /**
   * A feed that has been parsed.
   *
   * @throws FlowstampException if it, or an entry that steers it, has the wrong shape
   * @hidden
   */
  public static Feed of(Tree tree, Location origin) {
    boolean flow = !tree.get("flowContents").isNothing() || !tree.get("rootGroup").isNothing();
    expect(!flow, origin, "this is a flow, not a feed");
    expect(tree.shape() == Shape.OBJECT, origin, "expected a feed: fields such as feedName");
    expect(isNothingOr(tree.get("config"), Shape.OBJECT), origin, "config must map keys to values");
    Tree data = DottedFields.nest(tree, origin);
    for (String field : MEANINGFUL) {
      String twin = data.get(field).isNothing() ? data.nameIgnoringCase(field) : null;
      if (twin != null) {
        expect(
            twin.equals(field), origin, "names keep their case: write " + field + ", not " + twin);
      }
    }
    expect(
        isNothingOr(data.get("schedule"), Shape.OBJECT),
        origin,
        "schedule must be an object with fields such as schedulingPeriod");
    expect(
        isNothingOr(data.get("properties"), Shape.LIST),
        origin,
        "properties must be a list of {processorName, key, value}");
    return new Feed(withNames(data), origin, true, Columns.NONE, null);
  }

  /**
   * What makes feeds of the rows of a table with these headers, which are read in any case.
   *
   * @hidden
   */
  public static BiFunction<Tree, Location, Feed> ofRows(List<String> headers) {
    Columns columns = Columns.of(headers);
    return (row, origin) -> new Feed(of(row, origin).data, origin, true, columns, null);
  }

  /**
   * This feed with what an environment's own list says of it. It keeps its names.
   *
   * @hidden
   */
  public Feed under(Feed own) {
    Tree upper = own.data.from(own.origin.file());
    for (String field : List.of("feedName", "systemFeedName", "categoryAndFeedName")) {
      upper = upper.with(field, Tree.ABSENT);
    }
    if (upper.get("category").isContainer()) {
      Tree rest = upper.get("category").with("name", Tree.ABSENT).with("systemName", Tree.ABSENT);
      upper = upper.with("category", rest);
    }
    Columns both = columns.and(own.columns);
    return new Feed(Overlay.of(data, upper, !both.isEmpty()), origin, trusted, both, own.origin);
  }

  /**
   * Where an environment's own list has it.
   *
   * @hidden
   */
  public Optional<Location> ownOrigin() {
    return Optional.ofNullable(ownOrigin);
  }

  /**
   * Whether a template's context of this name is a feed's own by its word, and so is not renamed.
   *
   * @hidden
   */
  public static boolean namesOwnContext(String name) {
    return name.startsWith("${" + OWN_CONTEXT);
  }

  private static boolean isNothingOr(Tree value, Shape shape) {
    return value.isNothing() || value.shape() == shape;
  }

  private static void expect(boolean holds, Location origin, String message) {
    if (!holds) {
      throw new FlowstampException(Kind.MALFORMED_INPUT, origin, message);
    }
  }

  private static Tree withNames(Tree data) {
    Map<String, Tree> fields = data.fields();
    String category =
        systemName(data.get("category").get("systemName"), data.get("category").get("name"));
    if (!category.isEmpty()) {
      fields.put("category", data.get("category").with("systemName", Tree.of(category)));
    }
    String feed = systemName(data.get("systemFeedName"), data.get("feedName"));
    if (!feed.isEmpty()) {
      fields.put("systemFeedName", Tree.of(feed));
      fields.put("categoryAndFeedName", Tree.of(category.isEmpty() ? feed : category + "." + feed));
      if (data.get("feedName").text().isEmpty()) {
        fields.put("feedName", Tree.of(feed));
      }
    }
    return Tree.object(fields, data.line());
  }

  private static String systemName(Tree given, Tree name) {
    return given.text().isEmpty() ? SystemName.of(name.text()) : given.text();
  }

  /**
   * This feed, from a sender who may not read the configuration, the environment or secrets. It may
   * set only {@code config.} keys, and its steering entries may read only its own fields.
   */
  public Feed untrusted() {
    return new Feed(data, origin, false, columns, ownOrigin);
  }

  /** Whether its steering entries count as configuration does. */
  public boolean isTrusted() {
    return trusted;
  }

  /** Where it was read. */
  public Location origin() {
    return origin;
  }

  /** {@code <category>.<feed>}, in system names; empty if the feed has no name. */
  public String categoryAndFeedName() {
    return name;
  }

  /** The feed's system name; empty if it has no name. */
  public String systemFeedName() {
    return data.get("systemFeedName").text();
  }

  /** The system name of its category. */
  public Optional<String> categorySystemName() {
    return category.isEmpty() ? Optional.empty() : Optional.of(category);
  }

  /**
   * The value of a name such as {@code metadata.category.name}, Kylo's derived fields included.
   *
   * @hidden
   */
  public Tree field(String placeholderName) {
    Tree value = data.at(placeholderName, PREFIX.length());
    if (value.shape() == Shape.ABSENT && !columns.isEmpty()) {
      value = data.at(columns.spelling(placeholderName.substring(PREFIX.length())), 0);
    }
    if (value.isNothing() && placeholderName.startsWith(TABLE) && data.get("table").isContainer()) {
      Function<KyloTable, String> derived =
          KyloTable.FIELDS.get(placeholderName.substring(TABLE.length()));
      return derived == null ? value : Tree.of(derived.apply(new KyloTable(data.get("table"))));
    }
    int last =
        value.shape() == Shape.ABSENT && placeholderName.endsWith("]")
            ? placeholderName.lastIndexOf('[')
            : 0;
    if (last > PREFIX.length() && !field(placeholderName.substring(0, last)).isContainer()) {
      List<Tree> items = items(placeholderName.substring(0, last));
      int position = Tree.position(placeholderName.substring(last));
      return items != null && position >= 0 && position < items.size()
          ? items.get(position)
          : value;
    }
    return value;
  }

  /**
   * The items of a field that is a list or a text with commas; null if there is no such field.
   *
   * @throws FlowstampException if it is an object, or a text that looks like another kind of list
   * @hidden
   */
  public @Nullable List<Tree> items(String placeholderName) {
    Tree value = field(placeholderName);
    return switch (value.shape()) {
      // An empty cell is a list without items.
      case ABSENT -> columns.has(placeholderName.substring(PREFIX.length())) ? List.of() : null;
      case NULL, LIST -> value.items();
      case OBJECT ->
          throw new FlowstampException(
              Kind.MALFORMED_INPUT,
              originOf(value),
              placeholderName + " must be a list, or a text with commas");
      case TEXT, BARE -> splitTexts.computeIfAbsent(placeholderName, name -> split(name, value));
    };
  }

  private List<Tree> split(String name, Tree value) {
    CommaText list = new CommaText(value.text());
    Optional<String> doubt = list.doubt();
    if (doubt.isPresent()) {
      throw new FlowstampException(Kind.MALFORMED_INPUT, originOf(value), name + doubt.get());
    }
    return list.items().stream()
        .map(item -> Tree.scalar(Shape.TEXT, item, value.line()).from(originOf(value).file()))
        .toList();
  }

  /**
   * Whether a name that the feed lacks reads as null; not if the feed has it in another case.
   *
   * @hidden
   */
  public boolean isOptional(String placeholderName) {
    return NULL_WHEN_ABSENT.contains(placeholderName)
        && data.nameIgnoringCase(placeholderName.substring(PREFIX.length())) == null;
  }

  /**
   * The names that a misspelt one may have meant.
   *
   * @hidden
   */
  public List<String> fieldNames() {
    List<String> names = new ArrayList<>();
    data.forEachField((name, field) -> addPaths(PREFIX + name, field, 5, names));
    if (data.get("table").isContainer()) {
      KyloTable.FIELDS.keySet().forEach(field -> names.add(TABLE + field));
    }
    return names;
  }

  private static void addPaths(String path, Tree node, int levels, List<String> paths) {
    paths.add(path);
    if (levels > 0 && paths.size() < 5_000) {
      node.forEachField((name, field) -> addPaths(path + "." + name, field, levels - 1, paths));
      for (int i = 0; i < Math.min(10, node.items().size()); i++) {
        addPaths(path + "[" + i + "]", node.get(i), levels - 1, paths);
      }
    }
  }

  /**
   * The feed's own layer of configuration.
   *
   * @hidden
   */
  public Tree config() {
    return config;
  }

  /**
   * Whether it has {@code properties}, a {@code schedule} or a choice of input.
   *
   * @hidden
   */
  public boolean steersProcessors() {
    return steers;
  }

  /**
   * Its values for single properties.
   *
   * @hidden
   */
  public List<PropertyEntry> properties() {
    return data.get("properties").items().stream()
        .filter(entry -> !entry.isNothing())
        .map(entry -> new PropertyEntry(entry, originOf(entry)))
        .toList();
  }

  /**
   * Where one of its values stands.
   *
   * @hidden
   */
  public Location originOf(Tree value) {
    return value.origin(origin);
  }

  /**
   * All its fields.
   *
   * @hidden
   */
  public Tree data() {
    return data;
  }

  /** Its name and origin, never its values. */
  @Override
  public String toString() {
    return name.isEmpty() ? origin.toString() : name + " (" + origin + ")";
  }
}
