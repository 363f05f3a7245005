package io.flowstamp.review.internal.page;

/**
 * A way to another card.
 *
 * @param label what stands before it
 * @param target the id of the card
 * @param row the key of the row that is meant there, or empty
 */
public record Link(String label, String name, String target, String row) {
  Link toRow(String key) {
    return new Link(label, name, target, key);
  }
}
