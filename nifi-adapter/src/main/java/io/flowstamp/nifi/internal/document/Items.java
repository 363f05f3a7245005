package io.flowstamp.nifi.internal.document;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What one feed has in the lists that a template is repeated over. */
public final class Items {
  /** By the field that holds each list, such as {@code metadata.servers[1].tables}. */
  private final Map<String, List<String>> keys = new LinkedHashMap<>();

  private final Feed feed;
  private int count;

  private Items(Feed feed) {
    this.feed = feed;
  }

  /**
   * Reads the lists, each of which comes after those around it.
   *
   * @param naming those whose items must be texts, since they stand whole in a name
   * @throws FlowstampException if one is missing or too long, or does not tell its items apart
   */
  static Items of(Feed feed, List<String> lists, Set<String> naming) {
    Items items = new Items(feed);
    lists.forEach(list -> items.read(list, 0, naming.contains(list)));
    return items;
  }

  /** What tells an item from the others of its list: its text, or the first value of an object. */
  public static String keyOf(Tree item) {
    return item.fields().values().stream().findFirst().orElse(item).render();
  }

  private void read(String name, int from, boolean naming) {
    int each = name.indexOf(Copy.EACH, from);
    String field = name.substring(0, each);
    String rest = name.substring(each + Copy.EACH.length());
    int size = keys.computeIfAbsent(field, it -> keysOf(it, naming && rest.isEmpty())).size();
    for (int i = 0; !rest.isEmpty() && i < size; i++) {
      read(field + "[" + i + "]" + rest, each, naming);
    }
  }

  private List<String> keysOf(String field, boolean naming) {
    List<Tree> items = feed.items(field);
    if (items == null) {
      String message = "the template is repeated over " + field + ", which the feed lacks";
      String offer = Nearest.offer(field, feed.fieldNames());
      throw new FlowstampException(
          Kind.MISSING_FIELD,
          feed.origin(),
          message + (offer.isEmpty() ? "; for no items, give an empty list" : offer));
    }
    count += items.size();
    if (count > Limits.COPIES) {
      throw tooMany();
    }
    Set<String> found = Sets.newLinkedHashSetWithExpectedSize(items.size());
    for (Tree item : items) {
      String key = keyOf(item);
      if (key.isBlank() || !found.add(key)) {
        String what = item.fields().isEmpty() ? "" : "the first value of ";
        // Positions only, since an item may be a secret.
        String why =
            key.isBlank()
                ? " is empty"
                : " is the same as "
                    + (what.isEmpty() ? "item " : "that of item ")
                    + (List.copyOf(found).indexOf(key) + 1)
                    + "; each makes one copy, so remove one";
        String place = what + "item " + (found.size() + 1) + " of " + field;
        throw new FlowstampException(Kind.NOT_ALLOWABLE, feed.originOf(item), place + why);
      }
    }
    int nested = naming ? Iterables.indexOf(items, Tree::isContainer) : -1;
    if (nested >= 0) {
      throw new FlowstampException(
          Kind.NOT_ALLOWABLE,
          feed.originOf(items.get(nested)),
          "item %d of %s must be a text, since the template names a copy by it"
              .formatted(nested + 1, field));
    }
    return List.copyOf(found);
  }

  FlowstampException tooMany() {
    return new FlowstampException(
        Kind.LIMIT_EXCEEDED,
        feed.origin(),
        "its lists would make more than the limit of 10,000 components, connections and properties; split the feed");
  }

  /** The keys of the items of the list in a field. */
  List<String> in(String field) {
    return Objects.requireNonNull(keys.get(field));
  }

  /** Equal for the feeds of one template that have as many items in each list. */
  public List<Integer> shape() {
    List<Integer> sizes = new ArrayList<>(keys.size());
    keys.values().forEach(list -> sizes.add(list.size()));
    return sizes;
  }
}
