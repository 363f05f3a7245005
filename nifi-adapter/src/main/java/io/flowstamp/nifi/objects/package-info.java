/** Resolves NiFi's own Java objects in place. */
@NullMarked
package io.flowstamp.nifi.objects;

import org.jspecify.annotations.NullMarked;
