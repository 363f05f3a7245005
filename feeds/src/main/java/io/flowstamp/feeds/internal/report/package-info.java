/** Views of stamped flows. */
@NullMarked
package io.flowstamp.feeds.internal.report;

import org.jspecify.annotations.NullMarked;
