/** Makes the table of NiFi's changes from NiFi's source. */
@NullMarked
package io.flowstamp.history;

import org.jspecify.annotations.NullMarked;
