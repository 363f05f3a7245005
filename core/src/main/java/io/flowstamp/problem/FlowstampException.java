package io.flowstamp.problem;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Bad input: the only exception that Flowstamp throws for it. It never holds a secret. */
public class FlowstampException extends RuntimeException {
  private final List<Problem> problems;

  /** Reports all the problems of a run together. */
  public FlowstampException(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(joining("\n")));
    this.problems = List.copyOf(problems);
  }

  /** Reports one problem. */
  public FlowstampException(Kind kind, String place, String message) {
    this(List.of(Problem.of(kind, place, message)));
  }

  /** Reports one problem of a file, or of one of its lines. */
  public FlowstampException(Kind kind, Location origin, String message) {
    this(List.of(Problem.of(kind, origin, message)));
  }

  /** Reports a file that could not be read or written, in the words of the file system. */
  public FlowstampException(Kind kind, String file, IOException cause) {
    this(kind, Location.of(file), reason(cause));
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason = e instanceof FileSystemException system ? system.getReason() : e.getMessage();
    return reason != null ? reason : e.getClass().getSimpleName();
  }

  /** Every problem, in the order found. */
  public final List<Problem> problems() {
    return problems;
  }
}
