/** All that differs from one NiFi to the next. */
@NullMarked
package io.flowstamp.nifi.internal.versions;

import org.jspecify.annotations.NullMarked;
