/** Kylo's exported archives. */
@NullMarked
package io.flowstamp.feeds.internal.kylo;

import org.jspecify.annotations.NullMarked;
