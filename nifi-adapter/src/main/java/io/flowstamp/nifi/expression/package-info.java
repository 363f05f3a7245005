/** NiFi's own Expression Language library, loaded only when a value needs it. */
@NullMarked
package io.flowstamp.nifi.expression;

import org.jspecify.annotations.NullMarked;
