/** Finds the placeholders in a text. Not part of the supported API. */
@NullMarked
package io.flowstamp.internal.syntax;

import org.jspecify.annotations.NullMarked;
