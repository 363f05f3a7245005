package io.flowstamp.resolve;

import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.problem.Kind;

/** Whose a placeholder is, and so what becomes of it. */
sealed interface Meaning {
  /** Ours: it gives a value, its default, or the result of its functions. */
  record Now(String name) implements Meaning {}

  /** Ours, but NiFi is to read it at run time. */
  record Later(String name) implements Meaning {}

  /** {@code ${env:NAME}}, with the offset of its default or -1. */
  record Variable(String name, int fallback) implements Meaning {}

  /** {@code ${file:PATH}}. */
  record SecretFile() implements Meaning {}

  /** A field that a shared flow reads from its FlowFiles. */
  record Attribute(String name) implements Meaning {}

  /** An expression of NiFi's, from this dollar sign on; values within it are quoted. */
  record Expression(int from) implements Meaning {}

  /** Text of this sort from one offset to the other, and then text with placeholders in it. */
  record Literal(Part part, int from, int to) implements Meaning {}

  /** A mistake. */
  record Refused(Kind kind, String message) implements Meaning {}
}
