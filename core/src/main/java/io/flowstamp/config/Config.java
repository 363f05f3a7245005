package io.flowstamp.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.flowstamp.config.ConfigFiles.Category;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.config.Entry.Layer;
import io.flowstamp.internal.config.Line;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.text.lookup.StringLookup;
import org.jspecify.annotations.Nullable;

/**
 * Layers of keys and values: files and their profiles, then a feed's category, the feed's own, and
 * the caller's overrides. Immutable. Values are not evaluated until something uses them.
 */
public final class Config {
  /**
   * How its files end; the lowest first, as in Spring Boot.
   *
   * @hidden
   */
  public static final List<String> ENDINGS = List.of(".yaml", ".yml", ".properties");

  private static final String NOT_SECRETS = "flowstamp.not-secrets";

  private record Sources(
      List<Path> files,
      Map<String, Category> categories,
      StringLookup environment,
      Consumer<Path> fetch,
      boolean lacksSecretFolder) {}

  private final Sources sources;
  private final @Nullable Config lower;
  private final Stack stack;
  private final List<Problem> problems;
  private final SecretList secrets;
  private final Set<String> notSecrets;

  private Config(Sources sources, @Nullable Config lower, Stack stack, List<Problem> problems) {
    this.sources = sources;
    this.lower = lower;
    this.stack = stack;
    this.problems = List.copyOf(problems);
    Entry secret = stack.entries.get(Stack.SECRETS);
    this.secrets =
        secret != null
            ? SecretList.of(listed(secret))
            : lower == null ? SecretList.EMPTY : lower.secrets;
    Entry plain = stack.entries.get(NOT_SECRETS);
    this.notSecrets = plain != null ? listed(plain) : lower == null ? Set.of() : lower.notSecrets;
  }

  /**
   * Reads these files in order, each with its {@code .override} sibling.
   *
   * @throws FlowstampException if one cannot be read
   */
  public static Config load(Path... files) {
    Builder builder = builder();
    for (Path file : files) {
      builder.file(file);
    }
    return builder.build();
  }

  /** A configuration of just these values. */
  public static Config of(Map<String, String> values) {
    return builder().values("configuration", values).build();
  }

  /** Starts a configuration with profiles, overrides or its own environment. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Whether a key has the form of a rule.
   *
   * @hidden
   */
  public static boolean isRule(String key) {
    return Line.isRule(key);
  }

  /**
   * The entry of the highest layer that has this key.
   *
   * @hidden
   */
  public @Nullable Entry entry(String key) {
    return stack.entry(key);
  }

  /**
   * The winning entry of every key.
   *
   * @hidden
   */
  public Collection<Entry> entries() {
    Collection<Entry> own = Collections2.filter(topLayer(), it -> !it.isWithdrawn());
    if (lower == null) {
      return own;
    }
    Stream<Entry> below =
        lower.entries().stream().filter(it -> !stack.entries.containsKey(it.key()));
    return Stream.concat(below, own.stream()).toList();
  }

  /**
   * The entries that the last {@link #withCategory} or {@link #withFeed} added or withdrew.
   *
   * @hidden
   */
  public Collection<Entry> topLayer() {
    return Collections.unmodifiableCollection(stack.entries.values());
  }

  /** The system property of this name, else the environment variable. */
  public @Nullable String environment(String name) {
    return name.isEmpty() ? null : sources.environment().apply(name);
  }

  /**
   * The name and value of the variable that stands for a key: {@code db.host}, else {@code
   * DB_HOST}.
   *
   * @hidden
   */
  public Optional<Map.Entry<String, String>> variable(String key) {
    String upper =
        key.toUpperCase(Locale.ROOT).replace('.', '_').replace('[', '_').replace("]", "");
    // Whoever writes ${path} means the attribute of a FlowFile, and not where programs are found.
    List<String> names =
        key.equals("path")
            ? List.of(key)
            : List.of(key, upper.replace("-", ""), upper.replace('-', '_'));
    for (String name : names) {
      String value = environment(name);
      if (value != null) {
        return Optional.of(Map.entry(name, value));
      }
    }
    return Optional.empty();
  }

  /**
   * The text of a file less a last line end, or empty if there is none. A relative path starts from
   * the folder of the file that names it.
   *
   * @throws FlowstampException if it cannot be read
   * @hidden
   */
  public Optional<String> secretFile(String path, Location namedAt) {
    try {
      Path file = Path.of(namedAt.file()).resolveSibling(path);
      sources.fetch().accept(file);
      return Optional.of(file).filter(Files::exists).map(SecretFiles::text);
    } catch (InvalidPathException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, namedAt, "no file can have this path");
    }
  }

  /**
   * Whether an optional folder of secrets is absent, so that any missing key may be one of them.
   *
   * @hidden
   */
  public boolean lacksSecretFolder() {
    return sources.lacksSecretFolder();
  }

  /** Every file that was read. */
  public List<Path> files() {
    return sources.files();
  }

  /**
   * The system names of the categories that have a file.
   *
   * @hidden
   */
  public Set<String> categories() {
    return sources.categories().keySet();
  }

  /** Slips and repeated keys in the files. */
  public List<Problem> problems() {
    return problems;
  }

  /**
   * Whether an entry is a secret by its name, its encryption, its folder or {@code
   * flowstamp.secrets}.
   *
   * @hidden
   */
  public boolean isSecret(Entry entry) {
    boolean whateverItsName = entry.isMounted() || Entry.isEncrypted(entry.rawValue());
    return whateverItsName ? !isPublic(entry.key()) : isSecret(entry.key());
  }

  /**
   * Whether a field of a feed or a variable of the environment is a secret.
   *
   * @hidden
   */
  public boolean isSecret(String name) {
    return (Secrets.readsAsSecret(name) || secrets.covers(name)) && !isPublic(name);
  }

  /**
   * Whether reports mask what a name gives: a secret, or one with a secret word anywhere in it.
   *
   * @hidden
   */
  public boolean looksSecret(String name) {
    return isSecret(name) || (Secrets.looksSecret(name) && !isPublic(name));
  }

  /**
   * Whether another configuration lists the same keys as secrets, and as none.
   *
   * @hidden
   */
  public boolean hasSameSecrets(Config other) {
    return secrets.names().equals(other.secrets.names()) && notSecrets.equals(other.notSecrets);
  }

  /**
   * Whether {@code flowstamp.not-secrets} lists this name, or it is the shell's {@code PWD}.
   *
   * @hidden
   */
  public boolean isPublic(String key) {
    return notSecrets.contains(key)
        || ((key.equals("PWD") || key.equals("OLDPWD"))
            && entry(key) == null
            && environment(key) != null);
  }

  /**
   * This configuration with the file of a category; itself if there is none.
   *
   * @hidden
   */
  public Config withCategory(String systemName) {
    Category category = sources.categories().get(systemName);
    if (category == null) {
      return this;
    }
    List<Problem> all = Stream.concat(problems.stream(), category.problems().stream()).toList();
    Stack upper = new Stack(stack);
    category.documents().forEach(lines -> upper.lay(new ArrayList<>(lines), Layer.CATEGORY));
    return new Config(sources, this, upper, all);
  }

  /**
   * This configuration with the {@code config} mapping of a feed. A key that the lower layers have
   * only in another case is that key, as the header of a table may be in any.
   *
   * @hidden
   */
  public Config withFeed(Tree mapping, Location feed) {
    List<Line> lines = Line.flatten(mapping, feed);
    lines.replaceAll(it -> new Line(stack.spelling(it.key()), it.value(), it.origin(), null));
    Stack upper = new Stack(stack);
    upper.lay(Section.withLists(lines), Layer.FEED);
    return new Config(sources, this, upper, problems);
  }

  private static Set<String> listed(Entry entry) {
    return ImmutableSet.copyOf(Splitter.on(',').trimResults().split(entry.rawValue()));
  }

  @Override
  public String toString() {
    return "Config" + sources.files();
  }

  /** Collects the layers of a {@link Config}. */
  public static final class Builder {
    private final List<Path> files = new ArrayList<>();
    private final Set<Path> optional = new HashSet<>();
    private final Map<String, Boolean> profiles = new LinkedHashMap<>();
    private final List<Line> values = new ArrayList<>();
    private final List<Line> overrides = new ArrayList<>();
    private StringLookup environment = name -> System.getProperty(name, System.getenv(name));

    private Consumer<Path> fetch = path -> {};

    private Builder() {}

    /**
     * Adds a {@code .properties} or YAML file above those added before, or a folder whose files are
     * each the secret value of one key.
     */
    public Builder file(Path file) {
      files.add(file);
      return this;
    }

    /** As {@link #file}, but it may be absent; the files beside it are read all the same. */
    public Builder fileIfPresent(Path file) {
      optional.add(file);
      return file(file);
    }

    /**
     * Reads the documents for this profile, and {@code application-<profile>.properties} after each
     * {@code application.properties}.
     */
    public Builder profile(String profile) {
      profiles.put(profile, true);
      return this;
    }

    /** As {@link #profile}, but it is no error if no file or document has it. */
    public Builder profileIfPresent(String profile) {
      profiles.putIfAbsent(profile, false);
      return this;
    }

    /**
     * Adds values above the files and below a feed's layers; {@code source} names them in reports.
     */
    public Builder values(String source, Map<String, String> entries) {
      entries.forEach((key, value) -> values.add(new Line(key, value, Location.of(source), null)));
      return this;
    }

    /** Sets a key above every other layer. */
    public Builder set(String key, String value) {
      return set("overrides", Map.of(key, value));
    }

    /** Sets keys above every other layer; {@code source} names them in reports. */
    public Builder set(String source, Map<String, String> keys) {
      keys.forEach((key, value) -> overrides.add(new Line(key, value, Location.of(source), null)));
      return this;
    }

    /** Replaces system properties and environment variables as the source of unknown names. */
    public Builder environment(StringLookup lookup) {
      environment = lookup;
      return this;
    }

    /**
     * Tells of each file or folder before that, or one named after it, is looked for.
     *
     * @hidden
     */
    public Builder fetchingWith(Consumer<Path> source) {
      fetch = source;
      return this;
    }

    /**
     * Reads the files.
     *
     * @throws FlowstampException if one cannot be read, or a profile has none
     */
    public Config build() {
      ConfigFiles reader = new ConfigFiles(environment, optional, fetch);
      Stack stack = new Stack(null);
      reader
          .load(files, profiles, Lists.newArrayList(Iterables.concat(values, overrides)))
          .forEach(document -> stack.lay(document, Layer.FILE));
      stack.lay(Section.withLists(new ArrayList<>(values)), Layer.FILE);
      stack.lay(Section.withLists(new ArrayList<>(overrides)), Layer.OVERRIDE);
      Sources sources =
          new Sources(
              List.copyOf(reader.read),
              Map.copyOf(reader.categories),
              environment,
              fetch,
              reader.lacksSecretFolder);
      return new Config(sources, null, stack, List.copyOf(reader.problems));
    }
  }
}
