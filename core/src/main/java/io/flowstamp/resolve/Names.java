package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.syntax.ListSyntax;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a value can read: keys, the environment and the fields of a feed.
 *
 * @param secretKeys names that are secrets because they fill sensitive properties
 * @param drafting whether each field reads as a hole, for any feed to fill
 */
record Names(Config config, @Nullable Feed feed, Set<String> secretKeys, boolean drafting) {
  static final String CONFIG = "config.";

  /** Whether a name has a value. */
  enum Presence {
    VALUE,
    /** A field that is null. */
    NULL,
    /** A field that is absent, and then reads as null. */
    OPTIONAL,
    MISSING
  }

  /** The answer for a name. Even without a text, the value tells what was asked. */
  record Found(Presence presence, Value value) {
    static final Found MISSING = new Found(Presence.MISSING, Value.EMPTY);
  }

  static boolean hasPrefix(String name) {
    return name.startsWith(Feed.PREFIX) || name.startsWith(CONFIG);
  }

  /** Whether a template means this name for design time. */
  boolean isDesignTime(String name) {
    return hasPrefix(name) || (!Config.isRule(name) && config.entry(name) != null);
  }

  @Nullable Entry key(String name) {
    return name.startsWith(Feed.PREFIX) ? null : config.entry(name);
  }

  boolean isSecret(String name) {
    return config.isSecret(name) || (secretKeys.contains(name) && !config.isPublic(name));
  }

  boolean isSecret(Entry key) {
    return config.isSecret(key) || (secretKeys.contains(key.key()) && !config.isPublic(key.key()));
  }

  boolean isTrusted() {
    return feed == null || feed.isTrusted();
  }

  /** Whether it is a field, and no default can make up for the feed that is not given. */
  boolean lacksFeed(String name) {
    return feed == null && name.startsWith(Feed.PREFIX);
  }

  /** A value as what a key gives: a secret if the key is one, and none if it is listed as none. */
  Value answer(Entry key, Value value) {
    Value judged =
        config.isPublic(key.key())
            ? value.withSecret(null)
            : value.secretIf(isSecret(key), key.key());
    return judged.readAs(key);
  }

  /** Only configuration reads the environment, and no untrusted feed chooses what it reads. */
  boolean admitsEnvironment(Use use) {
    return use.dialect() == Dialect.CONFIGURATION && (use.built() == null || isTrusted());
  }

  /** A variable of the environment; {@code relaxed} admits {@code DB_HOST} for {@code db.host}. */
  Found variable(String name, boolean relaxed) {
    Map.Entry<String, String> found = config.variable(name).orElse(null);
    if (found == null || !(relaxed || found.getKey().equals(name))) {
      return Found.MISSING;
    }
    Value value =
        Value.of(Text.of(Part.DATA, found.getValue()))
            .secretIf(isSecret(name) || (isSecret(found.getKey()) && !config.isPublic(name)), name);
    String where = found.getKey().equals(name) ? "" : "'s " + found.getKey();
    return new Found(Presence.VALUE, value.readAs(name, Location.of("the environment" + where)));
  }

  Found field(String name) {
    Tree field = feed == null ? Tree.ABSENT : feed.field(name);
    Text text = drafting ? Text.of(Part.HOLE, name) : Text.of(Part.DATA, field.render());
    boolean secret =
        config.isSecret(name)
            || (field.isContainer() && !config.isPublic(name) && holdsSecret(name, field));
    Value value = Value.of(text).secretIf(secret, name);
    return new Found(presence(name, field), value.readAsField(name));
  }

  /** A field of an item, which is a secret too if its list is named as one. */
  Found item(String typed, String name) {
    Found found = field(name);
    if (config.isPublic(typed)) {
      return new Found(found.presence(), found.value().withSecret(null));
    }
    boolean secret =
        ListSyntax.listsIn(typed).stream()
            .anyMatch(list -> config.isSecret(Copy.NONE.fieldOf(list)));
    return new Found(found.presence(), found.value().secretIf(secret, name));
  }

  private Presence presence(String name, Tree field) {
    if (field.shape() == Tree.Shape.NULL) {
      return Presence.NULL;
    } else if (drafting || !field.isNothing()) {
      return Presence.VALUE;
    }
    return feed != null && feed.isOptional(name) ? Presence.OPTIONAL : Presence.MISSING;
  }

  private boolean holdsSecret(String path, Tree value) {
    if (!value.isContainer()) {
      return !value.text().isEmpty() && config.isSecret(path);
    }
    return Secrets.readsAsSecret(value.get("key").text())
        || value.items().stream().anyMatch(item -> holdsSecret(path, item))
        || value.fields().entrySet().stream()
            .anyMatch(
                field ->
                    config.isSecret(field.getKey())
                        || holdsSecret(path + "." + field.getKey(), field.getValue()));
  }

  /** Why a name has no value. */
  String whyMissing(String name, Dialect dialect) {
    if (name.startsWith(Feed.PREFIX)) {
      return feed == null
          ? name + " needs a feed; give one, or make this a shared flow if it is an attribute here"
          : "the feed has no field " + name;
    }
    return dialect == Dialect.CONFIGURATION && !name.startsWith(CONFIG)
        ? "%1$s is no key, system property or environment variable (to leave it for NiFi, write $nifi{%1$s})"
            .formatted(name)
        : "no such key " + name;
  }

  /** The end of a message that offers what a missing name may have meant. */
  String nearest(String name) {
    if (name.startsWith(Feed.PREFIX)) {
      return feed == null ? "" : Nearest.offer(name, feed.fieldNames());
    }
    List<String> all = config.entries().stream().map(Entry::key).toList();
    List<String> near = new ArrayList<>(Nearest.to(name, all));
    for (String slip : List.of(CONFIG + name, name.replaceFirst("^config\\.", ""))) {
      if (all.contains(slip) && !near.contains(slip)) {
        near.add(0, slip);
      }
    }
    return Nearest.offer(near.stream().map(key -> String.valueOf(config.entry(key))).toList());
  }
}
