package io.flowstamp.problem;

import io.flowstamp.internal.secrets.Secrets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One finding. It never holds a secret.
 *
 * @param kind what sort of finding this is
 * @param severity how much it weighs
 * @param place the group path, component and property; empty for a problem of a file
 * @param message the cause, and how to mend it
 * @param origin the file and line of the text at fault
 * @param excerpt the text at fault
 */
public record Problem(
    Kind kind,
    Severity severity,
    String place,
    String message,
    @Nullable Location origin,
    @Nullable Excerpt excerpt) {

  /** Masks the credentials of any URL or connection string that it quotes. */
  public Problem {
    place = Secrets.masked(place);
    message = Secrets.masked(message);
  }

  /**
   * One line of text, and the part of it that is at fault.
   *
   * @param line the text
   * @param start where the part starts
   * @param end where it ends, exclusive
   */
  public record Excerpt(String line, int start, int end) {
    private static final int CONTEXT = 60;
    private static final int LONGEST_CREDENTIAL = 8_192;

    /** The given part of a text, with a little of its line on either side. */
    public static Excerpt of(String text, int start, int end) {
      int from = Math.max(text.lastIndexOf('\n', start - 1) + 1, start - CONTEXT);
      int lineEnd = text.indexOf('\n', start);
      int to = Math.min(lineEnd < 0 ? text.length() : lineEnd, start + 2 * CONTEXT);
      // From further back than the cut, which could part a credential from its name.
      int back = Math.max(0, from - LONGEST_CREDENTIAL);
      String around = text.substring(back, Math.min(text.length(), to + LONGEST_CREDENTIAL));
      char[] shown = around.toCharArray();
      Secrets.credentialsIn(around)
          .forEach(it -> Arrays.fill(shown, it.lowerEndpoint(), it.upperEndpoint(), '*'));
      String line = new String(shown, from - back, to - from).replace('\t', ' ').replace('\r', ' ');
      return new Excerpt(line, start - from, Math.min(end, to) - from);
    }
  }

  /** A problem with the usual severity of its kind. */
  public static Problem of(Kind kind, String place, String message) {
    return new Problem(kind, kind.severity(), place, message, null, null);
  }

  /** A problem of a file, or of one of its lines. */
  public static Problem of(Kind kind, Location origin, String message) {
    return of(kind, "", message).from(origin);
  }

  /** This problem with another severity. */
  public Problem as(Severity other) {
    return new Problem(kind, other, place, message, origin, excerpt);
  }

  /** This problem, traced to a file and line. */
  public Problem from(@Nullable Location source) {
    return new Problem(kind, severity, place, message, source, excerpt);
  }

  /** This problem with a wider place, such as the feed or the flow, named first. */
  public Problem within(String wider) {
    String path = place.isEmpty() ? wider : wider + ": " + place;
    return new Problem(kind, severity, path, message, origin, excerpt);
  }

  /** Whether there is an error among these. */
  public static boolean anyError(List<Problem> problems) {
    return !problems.isEmpty() && problems.stream().anyMatch(Problem::isError);
  }

  /**
   * Whether it tells what this machine lacks, and so is the same whichever value meets it.
   *
   * @hidden
   */
  public boolean isOfMachine() {
    return kind == Kind.MISSING_VARIABLE || kind == Kind.MISSING_SECRET;
  }

  /** Whether this problem leaves no right result. */
  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** The problem as the command line prints it. */
  @Override
  public String toString() {
    StringBuilder out = new StringBuilder().append(severity).append(": ").append(place);
    if (origin != null) {
      out.append(place.isEmpty() ? origin.toString() : " (" + origin + ")");
    }
    out.append(place.isEmpty() && origin == null ? "[" : " [").append(kind).append("]\n  ");
    if (excerpt != null) {
      out.append(excerpt.line()).append("\n  ").append(" ".repeat(excerpt.start()));
      out.append("^".repeat(Math.max(1, excerpt.end() - excerpt.start()))).append(' ');
    }
    return out.append(message.replace("\n", "\n  ")).toString();
  }
}
