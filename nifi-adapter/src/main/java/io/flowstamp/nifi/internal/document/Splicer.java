package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Writes the resolutions of one plan into its flow. Thread-safe. */
public final class Splicer {
  private record Located(Entry entry, Change change, Edit edit) {}

  private final Flow flow;
  private final Syntax syntax;
  private final Outline outline;

  /**
   * Where the first resolution's values lie. Later ones mostly change the same properties, and
   * finding and encoding each anew makes a feed take half as long again.
   */
  private volatile IdentityHashMap<Property, Located> located = new IdentityHashMap<>();

  Splicer(Flow flow, Syntax syntax, Outline outline) {
    this.flow = flow;
    this.syntax = syntax;
    this.outline = outline;
  }

  /**
   * The flow with the changes of a resolution.
   *
   * @param owner names the parameter contexts that become the feed's own; empty without a feed
   */
  @SuppressWarnings("ReferenceEquality") // A value that no feed changes is one object for all.
  public Document splice(Resolution resolution, String owner) {
    Edits edits = new Edits(syntax, resolution.changes().size());
    List<Problem> problems = new ArrayList<>(0);
    var known = located;
    var found = known.isEmpty() ? new IdentityHashMap<Property, Located>() : known;
    ChangeWriter writer = new ChangeWriter(outline, edits);
    for (Change change : resolution.changes()) {
      Located at = known.get(change.property());
      try {
        Entry entry = at == null ? writer.entry(change) : at.entry();
        if (entry == null) {
          writer.write(change);
        } else {
          Edit edit =
              at != null && at.change() == change ? at.edit() : syntax.fill(entry, change.after());
          edits.add(edit);
          if (found != known) {
            found.put(change.property(), new Located(entry, change, edit));
          }
        }
      } catch (FlowstampException e) {
        e.problems().forEach(problem -> problems.add(problem.within(change.place())));
      }
    }
    if (found != known) {
      located = found;
    }
    if (syntax instanceof JsonSyntax) {
      // A text that stays the same may still defer a key, or be the feed's own.
      new FeedContexts(outline, edits, problems).write(resolution.outcomes(), owner, flow);
    }
    return new Document(flow, syntax.bytes(), edits.finish(), problems);
  }
}
