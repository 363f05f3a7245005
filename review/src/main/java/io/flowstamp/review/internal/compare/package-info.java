/** Compares stamped flows: their templates once, and then only what each stamping decided. */
@NullMarked
package io.flowstamp.review.internal.compare;

import org.jspecify.annotations.NullMarked;
