/** Follows NiFi's code far enough to learn the names in it, without compiling or loading it. */
@NullMarked
package io.flowstamp.history.run;

import org.jspecify.annotations.NullMarked;
