/** Cuts texts that differ between copies into what they share and what becomes a field. */
@NullMarked
package io.flowstamp.adopt.internal.text;

import org.jspecify.annotations.NullMarked;
