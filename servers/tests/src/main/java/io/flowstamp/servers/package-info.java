/** Real NiFi servers on loopback, for tests and for trying things out. */
@NullMarked
package io.flowstamp.servers;

import org.jspecify.annotations.NullMarked;
