package io.flowstamp.review;

import java.util.Map;

/**
 * What a review compares.
 *
 * @param subject the second version
 * @param base the first
 * @param before the word for a value of the first
 * @param after that for a value of the second
 * @param origins what else made it, such as the files of the configuration
 */
record Heading(
    String subject, String base, String before, String after, Map<String, String> origins) {
  static Heading of(String subject, String base, Map<String, String> origins) {
    return new Heading(subject, base, "Before", "After", origins);
  }
}
