package io.flowstamp.deploy.internal.record;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What Flowstamp has deployed below one parent. It lives in the style of a label in that group: the
 * canvas does not show that, it comes with the parent's download, one request writes all of it, and
 * it needs no right but that to the parent. Immutable.
 */
public final class ParentRecord {
  /** The word by which a search finds the labels. */
  public static final String WORD = "flowstamp-record";

  /** What the label says. */
  public static final String TEXT =
      WORD
          + ": Flowstamp keeps here what it has deployed in this group. Move this label as you like, but do not delete it.";

  private static final String FORMAT = "flowstamp-format";
  private static final String PARENT = "flowstamp-parent";
  private static final String SERIAL = "flowstamp-serial";
  private static final String PAGES = "flowstamp-pages";
  private static final String PAGE = "flowstamp-page-";
  private static final int ON_A_PAGE = 50;

  /** A label of a group, with its style. */
  public record Label(String id, Tree style) {
    /** Reads its entity. */
    public static Label of(Entity entity) {
      return new Label(entity.id(), Trees.of(entity.component().path("style")));
    }

    /** How often it was written; negative unless it holds the record of this parent. */
    public int serialFor(String parent) {
      return style.get(PARENT).text().equals(parent) ? number(SERIAL) : -1;
    }

    private int number(String key) {
      return Objects.requireNonNullElse(Ints.tryParse(style.get(key).text()), 0);
    }
  }

  private record Page(List<Entry> entries, String text) {}

  private final String parent;
  private final String labelId;
  private final int serial;
  private final List<Page> pages;
  private final Map<FlowId, Entry> entries = new LinkedHashMap<>();
  private final Map<String, Entry> byGroup = new HashMap<>();

  private ParentRecord(String parent, String labelId, int serial, List<Page> pages) {
    this.parent = parent;
    this.labelId = labelId;
    this.serial = serial;
    this.pages = pages;
    pages.forEach(page -> page.entries().forEach(it -> entries.put(it.id(), it)));
    entries.values().stream()
        .filter(it -> !it.id().service() && it.life() != Entry.Life.RETIRED)
        .forEach(it -> byGroup.put(it.groupId(), it));
  }

  /**
   * The record among the labels of a group; an empty one if there is none. A label that was pasted
   * from another group is none, and of two in one group the one that was written last counts.
   *
   * @throws FlowstampException if a later release has written it
   */
  public static ParentRecord in(String parent, List<Label> labels) {
    Label label = latest(parent, labels).orElse(null);
    if (label == null) {
      return new ParentRecord(parent, "", 0, List.of());
    }
    if (label.number(FORMAT) > Marks.VERSION) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "group " + parent,
          "a later release of Flowstamp has deployed below this group; use that release");
    }
    List<Page> pages =
        IntStream.range(0, Math.min(label.number(PAGES), label.style().fields().size()))
            .parallel()
            .mapToObj(nth -> label.style().get(PAGE + nth).text())
            .map(text -> new Page(PageCodec.read(text, parent), text))
            .toList();
    return new ParentRecord(parent, label.id(), label.serialFor(parent), pages);
  }

  /** The same, asked of the server. */
  public static ParentRecord read(NifiApi api, String parent) {
    return in(parent, labels(api, parent));
  }

  /** Whether no run has written a later one. This spares reading the pages. */
  public boolean isLatest(NifiApi api) {
    return latest(parent, labels(api, parent)).map(it -> it.serialFor(parent)).orElse(0) == serial;
  }

  private static List<Label> labels(NifiApi api, String parent) {
    return api.list(parent, Sort.LABEL).stream().map(Label::of).toList();
  }

  private static Optional<Label> latest(String parent, List<Label> labels) {
    return labels.stream()
        .filter(it -> it.serialFor(parent) >= 0)
        .max(Comparator.comparingInt((Label it) -> it.serialFor(parent)).thenComparing(Label::id));
  }

  /** Whether the style of a label is that of a record, of whichever parent. */
  public static boolean isRecord(Tree style) {
    return !style.get(PARENT).isNothing();
  }

  /** The id of the parent. */
  public String parent() {
    return parent;
  }

  /** Its label, unless it has never been written. */
  public Optional<ComponentRef> label() {
    return Optional.of(new ComponentRef(Sort.LABEL, labelId)).filter(it -> !labelId.isEmpty());
  }

  /** How often it was written. */
  public int serial() {
    return serial;
  }

  /** All entries, those of retired flows too, oldest first. */
  public Collection<Entry> entries() {
    return Collections.unmodifiableCollection(entries.values());
  }

  /** The entry of a flow or service, also if that is retired. */
  public Optional<Entry> of(FlowId id) {
    return Optional.ofNullable(entries.get(id));
  }

  /** The entry of the flow that lives in the group with this id. */
  public Optional<Entry> ofGroup(String groupId) {
    return Optional.ofNullable(byGroup.get(groupId));
  }

  /** The next record, which holds these. Only the pages that differ are spelt anew. */
  public ParentRecord with(List<Entry> all) {
    List<List<Entry>> split = Lists.partition(List.copyOf(all), ON_A_PAGE);
    List<Page> next =
        IntStream.range(0, split.size())
            .parallel()
            .mapToObj(
                nth ->
                    nth < pages.size() && pages.get(nth).entries().equals(split.get(nth))
                        ? pages.get(nth)
                        : new Page(split.get(nth), PageCodec.write(split.get(nth))))
            .toList();
    return new ParentRecord(parent, labelId, serial + 1, next);
  }

  /** This record, kept in the label with this id. */
  public ParentRecord keptIn(String id) {
    return new ParentRecord(parent, id, serial, pages);
  }

  /** The style of its label. */
  public Map<String, String> style() {
    Map<String, String> style = new TreeMap<>();
    style.put(FORMAT, String.valueOf(Marks.VERSION));
    style.put(PARENT, parent);
    style.put(SERIAL, String.valueOf(serial));
    style.put(PAGES, String.valueOf(pages.size()));
    for (int nth = 0; nth < pages.size(); nth++) {
      style.put(PAGE + nth, pages.get(nth).text());
    }
    return style;
  }
}
