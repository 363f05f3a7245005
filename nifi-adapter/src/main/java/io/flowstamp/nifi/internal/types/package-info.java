/** NiFi's types of component. */
@NullMarked
package io.flowstamp.nifi.internal.types;

import org.jspecify.annotations.NullMarked;
