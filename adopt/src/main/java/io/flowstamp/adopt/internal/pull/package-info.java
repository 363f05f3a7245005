/** Writes the edits of a deployed feed into its template. */
@NullMarked
package io.flowstamp.adopt.internal.pull;

import org.jspecify.annotations.NullMarked;
