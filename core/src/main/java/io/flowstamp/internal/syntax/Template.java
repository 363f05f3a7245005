package io.flowstamp.internal.syntax;

import java.util.List;

/**
 * A text and the placeholders in it. All that lies between them is literal.
 *
 * @param source the text
 * @param placeholders the outermost ones, in order
 */
public record Template(String source, List<Placeholder> placeholders) {
  /**
   * Parses a value of a flow.
   *
   * @throws io.flowstamp.problem.FlowstampException if placeholders nest past the limit
   */
  public static Template parse(String source) {
    return new Template(source, new Parser(source, false).parse());
  }

  /** Parses a value of configuration, where {@code $nifi{…}} has a meaning too. */
  public static Template parseConfiguration(String source) {
    return new Template(source, new Parser(source, true).parse());
  }

  /** Whether some placeholder, resolved now or deferred, has a name that starts so. */
  public boolean names(String prefix) {
    return names(placeholders, prefix);
  }

  private boolean names(List<Placeholder> candidates, String prefix) {
    for (Placeholder p : candidates) {
      boolean live = p.dollars() == 2 || (p.dollars() == 1 && !p.quotedName());
      if ((live && source.startsWith(prefix, p.nameStart())) || names(p.nested(), prefix)) {
        return true;
      }
    }
    return false;
  }
}
