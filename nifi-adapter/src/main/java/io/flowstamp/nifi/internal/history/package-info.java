/** What NiFi renamed, moved and removed from release to release. */
@NullMarked
package io.flowstamp.nifi.internal.history;

import org.jspecify.annotations.NullMarked;
