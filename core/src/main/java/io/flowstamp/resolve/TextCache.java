package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.memo.Memo;
import io.flowstamp.internal.nifitext.Escaping;
import io.flowstamp.internal.syntax.ParsedText;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.resolve.Decider.Decision;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers what became of the texts that a resolver was given, within bounds. Thread-safe. */
final class TextCache {
  private static final int TEXTS = 512;
  private static final int ANSWERS = 128;
  private static final int LONGEST = 1_024;

  /**
   * A text as far as it can be resolved without a feed.
   *
   * @param asked the names on which the stencil depends
   * @param joins whether what the stencil gives can stand within any text
   * @param answers where it has no stencil, its results so far, by the values of its fields
   */
  private record Draft(
      Site site,
      Set<String> asked,
      List<String> fields,
      @Nullable Stencil stencil,
      boolean joins,
      Map<List<@Nullable String>, Answer> answers) {}

  private record Answer(String text, Set<String> asked, boolean joins) {}

  private final Options options;
  private final Config config;
  private final Memo<Draft> drafts = new Memo<>(TEXTS);

  /** Hashes of recent texts. A race loses one, which only delays a draft. */
  private final int[] seen = new int[8 * TEXTS];

  TextCache(Options options, Config config) {
    this.options = options;
    this.config = config;
  }

  /** Resolves a text, with the feed's layers in {@code names}. */
  String resolve(String text, Names names) {
    String known = null;
    if (text.length() <= LONGEST && names.isTrusted()) {
      Draft draft = recurring(text);
      known = draft != null ? complete(draft, names, false) : joined(text, names);
    }
    return known != null ? known : new Decider(options, names).textOf(Site.ofText(text));
  }

  /** A new text is mostly made of placeholders that are not. Null if that does not settle it. */
  private @Nullable String joined(String text, Names names) {
    StringBuilder out = new StringBuilder(text.length());
    int at = 0;
    for (Placeholder p : ParsedText.parse(text).placeholders()) {
      boolean alone = p.end() - p.start() == text.length();
      Draft draft = alone ? null : recurring(text.substring(p.start(), p.end()));
      String part = draft == null ? null : complete(draft, names, true);
      if (part == null || part.length() > LONGEST) {
        return null;
      }
      out.append(text, at, p.start()).append(part);
      at = p.end();
    }
    return out.append(text, at, text.length()).toString();
  }

  /** The result for a feed; null if it is wanted as part of a text, and cannot be one as it is. */
  private @Nullable String complete(Draft draft, Names names, boolean asPart) {
    @Nullable String[] fields = Stencil.read(draft.fields(), names.feed());
    String filled = draft.stencil() == null ? null : draft.stencil().fill(fields);
    if (filled != null && agree(names.config(), draft.asked())) {
      return asPart && !draft.joins() ? null : filled;
    }
    List<@Nullable String> given = Arrays.asList(fields);
    Answer answer = draft.answers().get(given);
    if (answer != null && agree(names.config(), answer.asked())) {
      return asPart && !answer.joins() ? null : answer.text();
    }
    Decision decision = new Decider(options, names).decide(draft.site());
    if (asPart && !joins(decision)) {
      return null;
    }
    String result = decision.text();
    Set<String> asked = decision.value().asked();
    if (!given.contains(null)
        && draft.fields().containsAll(decision.value().fields())
        && agree(names.config(), asked)
        && result.length() <= LONGEST
        && draft.answers().size() < ANSWERS) {
      draft.answers().put(given, new Answer(result, asked, joins(decision)));
    }
    return result;
  }

  /** Whether it is written the same whatever stands around it. */
  private static boolean joins(Decision decision) {
    return decision.change().problems().isEmpty() && Escaping.isInert(decision.value().text());
  }

  /** A draft costs more than resolving once, so a text gets one when it comes again. */
  private @Nullable Draft recurring(String text) {
    Draft draft = drafts.get(text);
    if (draft != null) {
      return draft;
    }
    int slot = Math.floorMod(text.hashCode(), seen.length);
    boolean isNew = seen[slot] != text.hashCode();
    seen[slot] = text.hashCode();
    return isNew ? null : drafts.get(text, this::draft);
  }

  private Draft draft(String text) {
    Site site = Site.ofText(text);
    Decision draft = new Decider(options, new Names(config, null, Set.of(), true)).decide(site);
    List<String> fields = draft.value().fields();
    Stencil stencil =
        draft.value().text().length() > LONGEST
            ? null
            : Stencil.of(draft.change(), draft.value(), fields::indexOf);
    return new Draft(
        site, draft.value().asked(), fields, stencil, joins(draft), new ConcurrentHashMap<>());
  }

  /** Whether a feed's layers leave these names as they are. */
  private boolean agree(Config layered, Set<String> names) {
    if (layered != config) {
      for (String name : names) {
        if (layered.entry(name) != config.entry(name)) {
          return false;
        }
      }
    }
    return layered.hasSameSecrets(config);
  }
}
