package io.flowstamp.resolve;

import io.flowstamp.internal.lists.CommaText;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.syntax.ListSyntax;
import io.flowstamp.internal.syntax.ListSyntax.Join;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One list within a value, as in {@code ${metadata.columns[*]:prepend('t.'):join(', ')}}. NiFi's
 * {@code join} would take the list for one text.
 */
record Joining(Names names, Steps steps, Use use, Join call) {
  /** What it needs of evaluating. */
  interface Steps {
    /** The value of a name, after those of its placeholder's functions that end at an offset. */
    Value valueOf(Use use, String name, int end);

    /** A value after the functions that {@code lead} and the text between two offsets spell. */
    Value after(Value subject, Use use, String lead, int from, int to);
  }

  private static final Pattern PLAIN = Pattern.compile("\\s*(['\"])([^'\"\\\\$#\\r\\n]*)\\1\\s*");

  Value of(String name) {
    List<String> lists = new ArrayList<>(ListSyntax.listsIn(name));
    lists.removeAll(use.scope().copy().items().keySet());
    boolean field = name.startsWith(Feed.PREFIX);
    if (lists.isEmpty() && call.start() > use.at().tail()) {
      String mend = field ? "to apply them to each item, write " + name + Copy.EACH : "join first";
      return refusal("the functions before join would take the list for one text; " + mend);
    }
    Value.Builder reads = new Value.Builder();
    List<Value> items = new ArrayList<>();
    if (!field) {
      addItemsOfKey(name, reads, items);
    } else if (lists.isEmpty()) {
      addItems(name + Copy.EACH, List.of(name + Copy.EACH), use, reads, items);
    } else {
      addItems(name, lists, use, reads, items);
    }
    Value separator = separator();
    reads.add(separator.withoutText());
    for (int i = 0; i < items.size(); i++) {
      reads.text.add(i == 0 ? Text.EMPTY : separator.text());
      reads.add(items.get(i));
    }
    int end = use.at().end() - 1;
    Value joined = reads.build();
    return use.text(call.end(), end).isBlank()
        ? joined
        : steps.after(joined, use, "", call.end(), end);
  }

  private void addItems(
      String name, List<String> lists, Use at, Value.Builder reads, List<Value> items) {
    if (lists.isEmpty()) {
      items.add(steps.valueOf(at, name, call.start()));
      return;
    }
    Copy copy = at.scope().copy();
    String field = copy.fieldOf(lists.get(0));
    Feed feed = names.feed();
    List<Tree> all = feed == null ? null : feed.items(field);
    if (all == null) {
      reads.add(steps.valueOf(at, field, at.at().tail()).withoutText());
      return;
    }
    // Each item is a secret or not by itself.
    reads.add(names.field(field).value().withoutText().withSecret(null));
    for (int i = 0; i < all.size(); i++) {
      Scope scope = at.scope().in(copy.at(lists.get(0), i));
      Use inner = new Use(at.source(), at.at(), scope, at.built());
      addItems(name, lists.subList(1, lists.size()), inner, reads, items);
    }
  }

  private void addItemsOfKey(String name, Value.Builder reads, List<Value> items) {
    Value whole = steps.valueOf(use, name, call.start());
    reads.add(whole.withoutText());
    for (int i = 0; names.key(name + "[" + i + "]") != null; i++) {
      items.add(steps.valueOf(use, name + "[" + i + "]", call.start()));
    }
    if (!items.isEmpty() || !whole.withoutText().known()) {
      return;
    } else if (!whole.text().isData()) {
      reads.add(refusal(name + " is not known until run time, too late to join its items"));
    }
    CommaText list = new CommaText(whole.text().toString());
    list.doubt().ifPresent(why -> reads.add(refusal(name + why)));
    list.items().forEach(it -> items.add(Value.of(Text.of(Part.DATA, it))));
  }

  private Value separator() {
    Matcher plain = PLAIN.matcher(use.text(call.argument(), call.end() - 1));
    return plain.matches()
        ? Value.of(Text.of(Part.DATA, plain.group(2)))
        : steps.after(Value.EMPTY, use, ":append(", call.argument(), call.end());
  }

  private Value refusal(String message) {
    return Value.failure(use.problem(Kind.INVALID_EXPRESSION, message));
  }
}
