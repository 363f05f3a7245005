/** What went wrong, where, and how to mend it. */
@NullMarked
package io.flowstamp.problem;

import org.jspecify.annotations.NullMarked;
