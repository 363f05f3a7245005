package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Property;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.util.IdentityHashMap;

/** Writes the resolutions of one plan into its flow. Thread-safe. */
public final class Splicer {
  private record Located(Node value, Change change, Edit edit) {}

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
  public Document splice(Resolution resolution, String owner) {
    return splice(resolution, owner, Identifiers.NONE);
  }

  /** The same, where what it writes refers to copies by these identifiers. */
  @SuppressWarnings("ReferenceEquality") // A value that no feed changes is one object for all.
  Document splice(Resolution resolution, String owner, Identifiers identifiers) {
    Edits edits = new Edits(syntax, resolution.changes().size());
    var known = located;
    var found = known.isEmpty() ? new IdentityHashMap<Property, Located>() : known;
    ChangeWriter writer = new ChangeWriter(outline, edits);
    boolean contexts = !outline.contexts.nodes.isEmpty();
    for (Change change : resolution.outcomes()) {
      // A text that stays the same may still defer a key.
      contexts |= !change.deferred().isEmpty();
      Located at = known.get(change.property());
      if (at != null && at.change() == change) {
        edits.add(at.edit());
      } else if (change.isEffective() || change.isWithheld()) {
        Node value = writer.write(change, at == null ? null : at.value());
        if (value != null && found != known) {
          found.put(change.property(), new Located(value, change, edits.last()));
        }
      }
    }
    writer.finish(resolution.outcomes(), identifiers);
    if (found != known) {
      located = found;
    }
    if (contexts && syntax instanceof JsonSyntax) {
      new FeedContexts(outline, edits, writer.problems).write(resolution.outcomes(), owner, flow);
    }
    return new Document(flow, syntax.bytes(), edits.finish(), writer.problems);
  }
}
