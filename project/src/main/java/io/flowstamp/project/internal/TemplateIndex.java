package io.flowstamp.project.internal;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.internal.files.TemplateFile;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;

/** Finds the templates that {@link FeedTemplate#takes} a feed, without asking each. */
public final class TemplateIndex {
  private static final int MOST_OFFERED = 5;

  private final List<FeedTemplate> all;
  private final ListMultimap<String, FeedTemplate> byName;

  private TemplateIndex(List<FeedTemplate> all, ListMultimap<String, FeedTemplate> byName) {
    this.all = all;
    this.byName = byName;
  }

  /** Indexes templates. The name of a file goes before that of another's top group. */
  public static TemplateIndex of(List<FeedTemplate> templates) {
    ListMultimap<String, FeedTemplate> byName = ArrayListMultimap.create();
    templates.forEach(template -> template.names().forEach(name -> byName.put(name, template)));
    Multimaps.index(templates, template -> Spelling.of(nameOf(template)))
        .asMap()
        .forEach(byName::replaceValues);
    return new TemplateIndex(List.copyOf(templates), byName);
  }

  /** Those that its {@code templateName} names; without one, all. */
  public List<FeedTemplate> fitting(Feed feed) {
    return wantedBy(feed).isEmpty() ? all : byName.get(Spelling.of(wantedBy(feed)));
  }

  /** The error for a feed that not exactly one template fits. */
  public Problem unpaired(Feed feed) {
    String wanted = wantedBy(feed);
    List<FeedTemplate> fitting = fitting(feed);
    String message;
    if (all.isEmpty()) {
      message = "there is no template for this feed, only shared flows";
    } else if (wanted.isEmpty()) {
      message = "there are several templates; give the feed a templateName" + choice(all);
    } else if (fitting.isEmpty()) {
      String offer = Nearest.offer(wanted, all.stream().map(TemplateIndex::nameOf).toList());
      message =
          "there is no template " + wanted + (offer.isEmpty() ? "; choose" + choice(all) : offer);
    } else {
      message =
          "several flows are named " + wanted + "; give the name of the file" + choice(fitting);
    }
    return Problem.of(Kind.UNMATCHED_FEED_ENTRY, feed.origin(), message);
  }

  private static String wantedBy(Feed feed) {
    return feed.field("metadata.templateName").render().strip();
  }

  private static String choice(List<FeedTemplate> templates) {
    List<String> some = templates.stream().limit(MOST_OFFERED).map(TemplateIndex::nameOf).toList();
    return ": " + String.join(" or ", some) + (templates.size() > some.size() ? " or another" : "");
  }

  private static String nameOf(FeedTemplate template) {
    return TemplateFile.of(template.flow().file(), template.isArchive()).stem();
  }
}
