package io.flowstamp.resolve;

import com.google.common.collect.Range;
import io.flowstamp.config.Config;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.TypedText;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.resolve.Reads.Read;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a report may show of one value and of all that went into it. In doubt, it masks. */
record Disclosure(Site site, Config config, Map<String, Read> reads) {
  private static final String ONLY_A_NAME = "\\$\\$?\\{(config|metadata)\\.[\\w.-]+}";

  static @Nullable String ofTemplate(Property property) {
    String value = property.value();
    if (value == null || value.isEmpty()) {
      return value;
    } else if (property.descriptor().sensitive()) {
      return TypedText.isReference(value) || value.matches(ONLY_A_NAME) ? value : Secrets.MASK;
    }
    return shown(property.descriptor().isChoice(value) ? "" : property.key(), value);
  }

  private static String shown(String name, String value) {
    return Objects.requireNonNull(Secrets.shown(name, value));
  }

  boolean readsWhatLooksSecret() {
    return firstSecretLooking() != null;
  }

  private @Nullable String firstSecretLooking() {
    for (Map.Entry<String, Read> read : reads.entrySet()) {
      if (looksSecret(read)) {
        return read.getKey();
      }
    }
    return null;
  }

  private boolean looksSecret(Map.Entry<String, Read> read) {
    // A rule is named after a component too, which says nothing of its value.
    return read.getValue().found()
        && !Config.isRule(read.getKey())
        && config.looksSecret(read.getKey());
  }

  /** What the names that look secret gave. */
  List<String> secretLooking(@Nullable Feed feed) {
    return reads.entrySet().stream()
        .filter(this::looksSecret)
        .flatMap(it -> Stream.ofNullable(it.getValue().text()))
        .map(text -> filled(text, feed))
        .toList();
  }

  private static String filled(Text text, @Nullable Feed feed) {
    StringBuilder value = new StringBuilder();
    for (Text.Piece piece : text.pieces()) {
      boolean hole = piece.part() == Text.Part.HOLE;
      value.append(hole && feed != null ? feed.field(piece.text()).render() : piece.text());
    }
    return value.toString();
  }

  /** What was written under a name: the property's, or that of a deferred key. */
  String ofResult(String name, String value) {
    String telling = firstSecretLooking();
    if (telling != null) {
      return shown(telling, value);
    }
    return shown(
        config.isPublic(name) || site.property().descriptor().isChoice(value) ? "" : name, value);
  }

  /** What a name gave on the way to {@code whole}; the feed fills the holes of a stencil. */
  String ofRead(String name, String whole, @Nullable Feed feed) {
    Text text = reads.getOrDefault(name, Read.miss(name)).text();
    if (text == null || site.destination().descriptor().sensitive()) {
      return Secrets.MASK;
    }
    // What is masked within the whole, as the password of a URL is, must not show as a part.
    String part = filled(text, feed);
    for (Range<Integer> hidden : Secrets.credentialsIn(whole)) {
      String credential = whole.substring(hidden.lowerEndpoint(), hidden.upperEndpoint());
      if (!part.isEmpty() && credential.contains(part)) {
        return Secrets.MASK;
      }
      part = part.replace(credential, Secrets.MASK);
    }
    return ofResult(site.property().key(), part);
  }

  String ofOffer(Source source) {
    String text = typed(source);
    boolean secret =
        Entry.isEncrypted(text) || (source.rank().isRule() && config.isSecret(source.label()));
    Descriptor descriptor = site.property().descriptor();
    boolean sensitive =
        secret || descriptor.sensitive() || site.destination().descriptor().sensitive();
    return Objects.requireNonNull(
        ofTemplate(new Property(descriptor.withSensitive(sensitive), text, 0)));
  }

  /** The text of an offer as it was typed; empty if the source made none. */
  String typed(Source source) {
    for (Offer offer : site.offers()) {
      if (offer.rule() == null && offer.source().equals(source)) {
        return offer.text();
      }
      for (Entry rule = offer.rule(); rule != null; rule = rule.hidden()) {
        if (rule.key().equals(source.label()) && rule.origin().equals(source.origin())) {
          return rule.rawValue();
        }
      }
    }
    return "";
  }
}
