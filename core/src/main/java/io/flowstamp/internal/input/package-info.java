/** The sizes past which input is refused. */
@NullMarked
package io.flowstamp.internal.input;

import org.jspecify.annotations.NullMarked;
