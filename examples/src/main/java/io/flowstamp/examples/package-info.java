/** Programs that use Flowstamp as an outside project would. */
@NullMarked
package io.flowstamp.examples;

import org.jspecify.annotations.NullMarked;
