package io.flowstamp.nifi.internal.document;

import com.google.common.collect.Lists;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.resolve.Resolution;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A template with one copy for each item, for all feeds whose lists are as long. Their flows differ
 * from it only in the identifiers of the copies, for which it has stand-ins. Immutable.
 */
public final class Expansion {
  /** The item at a position of the list in a field. */
  record Item(String field, int position) {}

  /** One identifier: that of an original, as a hash, for the items with this number. */
  record Slot(long original, int items) {}

  /** Where the bytes hold the identifier of a slot. */
  record Mention(int offset, int slot) {}

  private final Flow template;
  private final byte[] bytes;
  private final Assembly.Trace trace;
  private final List<Slot> slots;
  private final List<List<Item>> itemSets;
  private final Map<String, Integer> standIns = new HashMap<>();
  private final List<Mention> mentions;
  private final List<Copy> named;
  private final Flow flow;

  Expansion(
      Flow template,
      Assembly assembly,
      List<Slot> slots,
      List<List<Item>> itemSets,
      List<Mention> mentions,
      Set<Copy> named) {
    this.template = template;
    this.bytes = assembly.bytes();
    this.trace = assembly.trace();
    this.slots = slots;
    this.itemSets = itemSets;
    this.mentions = mentions;
    this.named = List.copyOf(named);
    this.flow = template.assembled(bytes, trace, List.of());
    for (int slot = 0; slot < slots.size(); slot++) {
      standIns.put(standIn(slot), slot);
    }
  }

  static String standIn(int slot) {
    return Identifiers.ofCopy(slot, 0);
  }

  /** The flow with the stand-ins, in which the copies bear the template's names. */
  public Flow flow() {
    return flow;
  }

  /** The length of the flow, in bytes. */
  public int size() {
    return bytes.length;
  }

  /** The copies whose names or keys hold an item. */
  public List<Copy> named() {
    return named;
  }

  /** The flow with one feed's identifiers, in which a function names the copies. */
  public Flow flowOf(Items items, Function<Copy, String> names) {
    return template.assembled(
        Edit.apply(bytes, edits(identifiers(items))), trace.naming(names), List.of());
  }

  /**
   * Writes a resolution of {@link #flow}, as {@link Splicer#splice} does one of {@link #flowOf}.
   */
  public Document splice(Splicer splicer, Resolution resolution, String owner, Items items) {
    String[] own = identifiers(items);
    return splicer
        .splice(resolution, owner, new Identifiers(standIns, own))
        .overwriting(() -> edits(own));
  }

  private String[] identifiers(Items items) {
    long[] hashes = new long[itemSets.size()];
    Arrays.setAll(
        hashes,
        i ->
            Identifiers.hash(
                Lists.transform(itemSets.get(i), it -> items.in(it.field()).get(it.position()))));
    String[] own = new String[slots.size()];
    Arrays.setAll(
        own, i -> Identifiers.ofCopy(slots.get(i).original(), hashes[slots.get(i).items()]));
    return own;
  }

  // All identifiers are as long as their stand-ins, so nothing moves.
  private List<Edit> edits(String[] identifiers) {
    byte[][] encoded = new byte[identifiers.length][];
    Arrays.setAll(encoded, slot -> identifiers[slot].getBytes(flow.charset()));
    return Lists.transform(
        mentions,
        it -> new Edit(it.offset(), it.offset() + encoded[it.slot()].length, encoded[it.slot()]));
  }
}
