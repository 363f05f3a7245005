/** NiFi's own Expression Language library, loaded only when a value needs it. */
@NullMarked
package io.flowstamp.nifi.internal.expression;

import org.jspecify.annotations.NullMarked;
