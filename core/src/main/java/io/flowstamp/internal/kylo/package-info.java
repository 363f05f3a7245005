/** What Kylo derives from a feed, and registers with a template. */
@NullMarked
package io.flowstamp.internal.kylo;

import org.jspecify.annotations.NullMarked;
