package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.syntax.ParsedText;
import io.flowstamp.metadata.Feed;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A key that is the whole value of a sensitive property is a secret, whatever its name. */
final class SecretKeys {
  private SecretKeys() {}

  /** The keys and variables that fill the sensitive ones among these sites. */
  static Set<String> of(List<Site> sites, Config config) {
    Set<String> names = new HashSet<>();
    for (Site site : sites) {
      if (site.destination().descriptor().sensitive() && !site.followsItsValue()) {
        Offer winner = site.offers().get(0);
        String name =
            winner.rule() != null ? winner.rule().key() : ParsedText.soleName(winner.text());
        while (name != null && !name.startsWith(Feed.PREFIX) && names.add(name)) {
          Entry key = config.entry(name);
          name = key == null ? null : ParsedText.soleName(key.rawValue());
        }
      }
    }
    return names;
  }
}
