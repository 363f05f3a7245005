/** NiFi's releases in git, and the classes of each. */
@NullMarked
package io.flowstamp.history.source;

import org.jspecify.annotations.NullMarked;
