package io.flowstamp.resolve;

import com.google.common.base.Throwables;
import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Gives the names in one value their values, and remembers what was read on the way. */
final class Lookup {
  static final String CONFIG = "config.";

  private static final int KEYS_ON_CALLERS_STACK = 8;
  private static final long DEEP_STACK_BYTES = 256 << 20;

  /** How a name was found. */
  enum Found {
    VALUE,
    /** A field that is null. */
    NULL,
    /** A field that is absent, and then reads as null. */
    OPTIONAL,
    MISSING
  }

  /** The keys being resolved, innermost first. */
  record Chain(Entry entry, @Nullable Chain outer, int length, boolean secret) {}

  /** Where the value of a key already stands, so that no key is evaluated twice. */
  private record Known(Text text, int from, int to, @Nullable String secret, boolean unresolved) {}

  final Resolver resolver;
  final Config config;
  final @Nullable Feed feed;

  /** The first secret that went into the text being built. */
  @Nullable String secret;

  /** Counts the placeholders that got no value. */
  int unresolved;

  boolean feedSpecific;
  @Nullable Chain chain;

  /** When there is no feed yet: the fields that were asked for. */
  Stencil.@Nullable Draft draft;

  private @Nullable Map<Entry, Known> known;
  private @Nullable Map<String, Reference> references;
  private @Nullable Set<String> keys;

  Lookup(Resolver resolver, Config config, @Nullable Feed feed) {
    this.resolver = resolver;
    this.config = config;
    this.feed = feed;
  }

  Lookup recording() {
    references = new LinkedHashMap<>(4);
    return this;
  }

  /** Also records the keys asked for, misses too: a feed that sets one needs the value redone. */
  Lookup drafting(Stencil.Draft stencil) {
    draft = stencil;
    keys = new HashSet<>();
    return recording();
  }

  List<Reference> references() {
    return references == null ? List.of() : List.copyOf(references.values());
  }

  Set<String> keys() {
    return keys == null ? Set.of() : keys;
  }

  @Nullable Entry entry(String key) {
    if (keys != null) {
      keys.add(key);
    }
    return config.entry(key);
  }

  /** Whether a template means this name for design time. */
  boolean isDesignTime(String name) {
    return hasPrefix(name) || (!Config.isRule(name) && entry(name) != null);
  }

  static boolean hasPrefix(String name) {
    return name.startsWith(Feed.PREFIX) || name.startsWith(CONFIG);
  }

  Found append(String name, boolean environment, Evaluation evaluation, Text out) {
    if (name.startsWith(Feed.PREFIX)) {
      return appendField(name, out);
    }
    Entry entry = entry(name);
    if (entry != null) {
      append(entry, evaluation, out);
      return Found.VALUE;
    }
    String value = environment ? config.environment(name) : null;
    if (value == null) {
      return Found.MISSING;
    }
    read(name, Location.of("the environment"), null);
    taint(name, !value.isEmpty() && config.isSecret(name));
    out.data(value);
    return Found.VALUE;
  }

  private Found appendField(String name, Text out) {
    feedSpecific = true;
    read(name, null, null);
    if (draft != null) {
      out.plain(draft.hole(name, config.isSecret(name)));
      return Found.VALUE;
    }
    Tree value = feed == null ? Tree.ABSENT : feed.field(name);
    if (value.isNothing()) {
      return value.shape() == Tree.Shape.NULL
          ? Found.NULL
          : feed != null && feed.isOptional(name) ? Found.OPTIONAL : Found.MISSING;
    }
    String text = value.render();
    taint(
        name,
        !text.isEmpty()
            && (config.isSecret(name)
                || (value.isContainer() && !config.isPublic(name) && holdsSecret(name, value))));
    out.data(text);
    return Found.VALUE;
  }

  private boolean holdsSecret(String path, Tree value) {
    if (!value.isContainer()) {
      return !value.text().isEmpty() && config.isSecret(path);
    }
    return Secrets.readsAsSecret(value.get("key").text())
        || value.items().stream().anyMatch(item -> holdsSecret(path, item))
        || value.fields().entrySet().stream()
            .anyMatch(
                f ->
                    config.isSecret(f.getKey())
                        || holdsSecret(path + "." + f.getKey(), f.getValue()));
  }

  void append(Entry entry, Evaluation evaluation, Text out) {
    feedSpecific |= entry.layer() == Entry.Layer.FEED || entry.layer() == Entry.Layer.CATEGORY;
    read(entry.key(), entry.origin(), entry);
    if (entry.isPlain()) {
      taint(entry.key(), config.isSecret(entry) && !entry.rawValue().isEmpty());
      out.plain(entry.rawValue());
      return;
    }
    Known value = known == null ? null : known.get(entry);
    if (value != null) {
      evaluation.needsFeed(
          draft == null || !draft.hasHoles() ? "" : value.text().from(value.from()));
      out.append(value.text(), value.from(), value.to());
      unresolved += value.unresolved() ? 1 : 0;
    } else {
      value = evaluate(entry, evaluation, out);
      known = known == null ? new HashMap<>() : known;
      known.put(entry, value);
    }
    secret = secret == null ? value.secret() : secret;
  }

  private Known evaluate(Entry entry, Evaluation evaluation, Text out) {
    Chain outer = chain;
    refuseCycle(entry);
    chain =
        new Chain(
            entry,
            outer,
            outer == null ? 1 : outer.length() + 1,
            config.isSecret(entry) || (outer != null && outer.secret()));
    String outerSecret = secret;
    int unresolvedBefore = unresolved;
    int from = out.length();
    secret = null;
    if (chain.length() == KEYS_ON_CALLERS_STACK) {
      onDeepStack(() -> evaluation.entry(entry, out));
    } else {
      evaluation.entry(entry, out);
    }
    taint(entry.key(), config.isSecret(entry) && out.length() > from && !out.isParameterFrom(from));
    Known value =
        new Known(
            out,
            from,
            out.length(),
            config.isPublic(entry.key()) ? null : secret,
            unresolved > unresolvedBefore);
    secret = outerSecret;
    chain = outer;
    return value;
  }

  // The limits allow a thousand keys of sixty-four levels each, which no usual stack holds.
  private static void onDeepStack(Runnable rest) {
    try {
      CompletableFuture.runAsync(
              rest, task -> new Thread(null, task, "flowstamp-chain", DEEP_STACK_BYTES).start())
          .join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw e;
    }
  }

  private void refuseCycle(Entry entry) {
    for (Chain link = chain; link != null; link = link.outer()) {
      if (link.entry() == entry) {
        List<String> circle = new ArrayList<>(List.of(entry.key()));
        for (Chain step = chain;
            step != null && step.length() >= link.length();
            step = step.outer()) {
          circle.add(0, step.entry().toString());
        }
        throw new FlowstampException(
            Kind.CYCLE, "", "keys refer to each other: " + String.join(" -> ", circle));
      }
    }
    // A key that refers to no other never comes here, so it is the one that makes the thousand.
    if (chain != null
        && chain.length() + (entry.template().placeholders().isEmpty() ? 1 : 2)
            > Limits.CHAIN_KEYS) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED, "", "more than the limit of 1,000 keys in a chain of references");
    }
  }

  /** Notes a key that the value leaves for NiFi to read. */
  void mention(@Nullable Entry entry) {
    if (entry != null) {
      read(entry.key(), entry.origin(), entry);
    }
  }

  void taint(String name, boolean isSecret) {
    secret = secret == null && isSecret ? name : secret;
  }

  private void read(String name, @Nullable Location origin, @Nullable Entry entry) {
    if (references != null && !references.containsKey(name)) {
      references.put(
          name, new Reference(name, origin, entry == null ? List.of() : entry.overrides()));
    }
  }

  /** Why a name has no value, and what may have been meant. */
  String whyMissing(String name, Dialect dialect) {
    if (name.startsWith(Feed.PREFIX)) {
      return feed == null
          ? name
              + " needs a feed; give one with -f, or pass --shared if it is a FlowFile attribute here"
          : "the feed has no field " + name + Nearest.offer(name, feed.fieldNames());
    }
    List<String> all = config.entries().stream().map(Entry::key).toList();
    List<String> near = new ArrayList<>(Nearest.to(name, all));
    for (String slip : List.of(CONFIG + name, name.replaceFirst("^config\\.", ""))) {
      if (all.contains(slip) && !near.contains(slip)) {
        near.add(0, slip);
      }
    }
    String offer =
        Nearest.offer(near.stream().map(key -> String.valueOf(config.entry(key))).toList());
    return dialect == Dialect.CONFIGURATION && !name.startsWith(CONFIG)
        ? name
            + " is no key, system property or environment variable (to leave it for NiFi, write $nifi{"
            + name
            + "})"
            + offer
        : "no such key " + name + offer;
  }
}
