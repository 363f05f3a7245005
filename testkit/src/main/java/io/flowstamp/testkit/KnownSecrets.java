package io.flowstamp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** The texts of one flow's secrets, to find them where somebody pasted them. */
final class KnownSecrets {
  // Shorter ones, such as "sa" or "nifi", are in every flow by chance.
  private static final int SHORTEST = 8;

  // Longest first, so that a secret within another is not taken for it.
  private final Map<String, String> owners =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  // The file alone may not tell which properties are sensitive.
  private final Map<String, Descriptor> described = new HashMap<>();

  KnownSecrets(Resolver resolver, StampedFlow delivered) {
    Feed feed = delivered.feed().orElse(null);
    Config config = resolver.configFor(feed == null ? Feed.of(Map.of()) : feed);
    resolver.explainKeys(config::isSecret, feed).forEach((key, value) -> add(key, value.after()));
    for (Change change : delivered.resolution().outcomes()) {
      add(change.place(), change.isSecret() ? change.after() : null);
      for (Deferred deferred : change.deferred()) {
        add(deferred.name(), deferred.sensitive() ? deferred.value() : null);
      }
    }
    for (Component component : delivered.template().components()) {
      for (Property property : component.properties()) {
        String place = component + " / " + property;
        described.put(place, property.descriptor());
        add(place, isLiteral(property) ? property.value() : null);
      }
    }
  }

  /** Whether a sensitive property has a secret of its own, and not just the name of one. */
  private static boolean isLiteral(Property property) {
    return property.descriptor().sensitive()
        && Secrets.MASK.equals(Change.shown(property))
        && !Secrets.MASK.equals(property.value())
        && !String.valueOf(property.value()).matches("\\s*|\\$\\$?\\{[^:]*}");
  }

  private void add(String owner, @Nullable String secret) {
    if (secret == null
        || secret.strip().length() < SHORTEST
        || secret.matches("[#$]\\{[^:]*}")
        || owner.toLowerCase(Locale.ROOT).contains(secret.toLowerCase(Locale.ROOT))) {
      return;
    }
    owners.putIfAbsent(secret, owner);
    owners.putIfAbsent(StringEscapeUtils.escapeJson(secret).replace("\\/", "/"), owner);
    owners.putIfAbsent(StringEscapeUtils.escapeXml10(secret), owner);
  }

  /** The key or property of a secret that the text holds. */
  private Optional<String> ownerWithin(String text) {
    return owners.keySet().stream().filter(text::contains).findFirst().map(owners::get);
  }

  /** Where the file of a flow has secrets. */
  List<String> leaks(String file, byte[] bytes) {
    List<String> leaks = new ArrayList<>();
    for (Component component : Flow.parse(file, bytes, Descriptors.none()).components()) {
      for (Property read : component.properties()) {
        String place = component + " / " + read;
        Property property =
            new Property(described.getOrDefault(place, read.descriptor()), read.value(), 0);
        if (isLiteral(property)) {
          leaks.add(place + " is sensitive, and its value is in the file; move it to a key");
        } else {
          ownerWithin(String.valueOf(property.value()))
              .ifPresent(owner -> leaks.add(place + " holds the secret of " + owner));
        }
      }
    }
    if (leaks.isEmpty()) {
      ownerWithin(new String(bytes, UTF_8))
          .ifPresent(owner -> leaks.add("a comment, label or name holds the secret of " + owner));
    }
    return leaks;
  }

  String mask(String text) {
    return Secrets.without(text, owners.keySet());
  }
}
