/** Matches {@code nifi.*} keys and feed entries to properties. Not part of the supported API. */
@NullMarked
package io.flowstamp.internal.rules;

import org.jspecify.annotations.NullMarked;
