/** What extracting and pulling share. */
@NullMarked
package io.flowstamp.adopt.internal;

import org.jspecify.annotations.NullMarked;
