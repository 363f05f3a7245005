/** Components that run inside NiFi. They use only what the APIs of NiFi 1.18 and 2 share. */
@NullMarked
package io.flowstamp.nar;

import org.jspecify.annotations.NullMarked;
