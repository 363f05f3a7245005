/** Carrying XML templates and NiFi 1 flows over to NiFi 2. */
@NullMarked
package io.flowstamp.nifi.internal.convert;

import org.jspecify.annotations.NullMarked;
