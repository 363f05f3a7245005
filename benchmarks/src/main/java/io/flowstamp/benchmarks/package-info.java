/**
 * Flowstamp beside its peers. Each set-up checks that all give the same results before any is
 * timed.
 */
@NullMarked
package io.flowstamp.benchmarks;

import org.jspecify.annotations.NullMarked;
