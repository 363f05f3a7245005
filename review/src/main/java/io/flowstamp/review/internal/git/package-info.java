/** The files of another revision. */
@NullMarked
package io.flowstamp.review.internal.git;

import org.jspecify.annotations.NullMarked;
