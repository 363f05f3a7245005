/** Names that look alike, or were mistyped. */
@NullMarked
package io.flowstamp.internal.names;

import org.jspecify.annotations.NullMarked;
