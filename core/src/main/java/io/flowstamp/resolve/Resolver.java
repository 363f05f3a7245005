package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.nifitext.ExpressionLanguage;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Resolves texts and components against one configuration. Immutable and thread-safe.
 *
 * <pre>{@code
 * Config config = Config.load(Path.of("application.properties"));
 * Feed feed = Feed.of(Map.of("feedName", "users"));
 * String dir = Resolver.of(config).resolve("${config.root}/${metadata.feedName}", feed);
 * }</pre>
 */
public final class Resolver {
  private final Config config;
  private final Set<Option> options;
  private final ExpressionLanguage language;
  private final @Nullable UnaryOperator<String> decryptor;
  private final UnaryOperator<String> cron;

  private Resolver(
      Config config,
      Set<Option> options,
      ExpressionLanguage language,
      @Nullable UnaryOperator<String> decryptor,
      UnaryOperator<String> cron) {
    this.config = config;
    this.options = options;
    this.language = language;
    this.decryptor = decryptor;
    this.cron = cron;
  }

  /** A resolver that delivers secrets, and leaves functions and deferred keys for NiFi. */
  public static Resolver of(Config config) {
    return new Resolver(
        config,
        EnumSet.noneOf(Option.class),
        ExpressionLanguage.NONE,
        null,
        UnaryOperator.identity());
  }

  /** This resolver with more options. */
  public Resolver with(Option... more) {
    Set<Option> all = EnumSet.noneOf(Option.class);
    all.addAll(options);
    Collections.addAll(all, more);
    return new Resolver(config, all, language, decryptor, cron);
  }

  /** This resolver with fewer options. */
  public Resolver without(Option... fewer) {
    Set<Option> rest = EnumSet.noneOf(Option.class);
    rest.addAll(options);
    rest.removeAll(List.of(fewer));
    return new Resolver(config, rest, language, decryptor, cron);
  }

  /** This resolver, evaluating the functions whose input is all known. */
  public Resolver with(ExpressionLanguage expressions) {
    return new Resolver(config, options, expressions, decryptor, cron);
  }

  /**
   * This resolver, able to open {@code {cipher}} values. The function gets the text after that
   * mark, and throws {@link IllegalArgumentException} with the reason if it cannot decrypt it.
   */
  public Resolver decryptingWith(UnaryOperator<String> decrypt) {
    return new Resolver(config, options, language, decrypt, cron);
  }

  /**
   * This resolver, passing each cron schedule from a feed or rule through a function, which throws
   * {@link IllegalArgumentException} with the reason if the target NiFi cannot honour it.
   */
  public Resolver translatingCronWith(UnaryOperator<String> translate) {
    return new Resolver(config, options, language, decryptor, translate);
  }

  /**
   * Resolves a text that needs no feed.
   *
   * @throws FlowstampException with all its errors
   */
  public String resolve(String text) {
    return Site.resolve(text, this, config, null);
  }

  /**
   * Resolves a text as the value of a property that supports Expression Language. Secrets come out
   * as they are.
   *
   * @throws FlowstampException with all its errors
   */
  public String resolve(String text, Feed feed) {
    return Site.resolve(text, this, configFor(feed), feed);
  }

  /** Resolves a text, and tells what it read, what is wrong and whether the result is a secret. */
  public Change explain(String text, @Nullable Feed feed) {
    return Site.ofText(text)
        .evaluate(new Lookup(this, feed == null ? config : configFor(feed), feed).recording());
  }

  /**
   * Resolves the value of each key that is wanted, as {@link #explain} resolves a text.
   *
   * @throws FlowstampException if the values are past a limit
   */
  public Map<String, Change> explainKeys(Predicate<Entry> wanted, @Nullable Feed feed) {
    Config layered = feed == null ? config : configFor(feed);
    Budget budget = new Budget(feed);
    Map<String, Change> values = new LinkedHashMap<>();
    for (Entry entry : layered.entries()) {
      if (wanted.test(entry)) {
        values.put(
            entry.key(),
            budget.spend(Site.ofKey(entry).evaluate(new Lookup(this, layered, feed).recording())));
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** Parses the values of components and matches the rules, once for any number of feeds. */
  public Plan compile(List<Component> components) {
    return compile(components, List.of(), (component, key) -> Descriptor.named(key));
  }

  /**
   * Compiles the components of a Kylo template or of a flow whose types are known.
   *
   * @param registered values that replace those of the components
   * @param added describes a dynamic property that a rule adds
   */
  public Plan compile(
      List<Component> components,
      List<PropertyEntry> registered,
      BiFunction<Component, String, Descriptor> added) {
    return new Plan(this, config, new Layout(components, registered, added));
  }

  /** The configuration with the layers of a feed's category and of the feed itself. */
  public Config configFor(Feed feed) {
    return FeedLayer.over(
        config.categories().isEmpty()
            ? config
            : config.withCategory(feed.categorySystemName().orElse("")),
        feed);
  }

  /** Whether an option is on. */
  public boolean has(Option option) {
    return options.contains(option);
  }

  /** The problem with the weight that this resolver gives it. */
  public Problem weigh(Problem problem) {
    return problem.severity() == Severity.WARNING && has(Option.STRICT)
        ? problem.as(Severity.ERROR)
        : problem;
  }

  ExpressionLanguage language() {
    return language;
  }

  String decrypt(String cipherText) {
    if (decryptor == null) {
      throw new IllegalArgumentException(
          "this resolver has no decryptor for a key such as ENCRYPT_KEY");
    }
    return decryptor.apply(cipherText);
  }

  String translateCron(String schedule) {
    return cron.apply(schedule);
  }
}
