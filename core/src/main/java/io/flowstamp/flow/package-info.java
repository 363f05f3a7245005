/** The components of a flow as plain values, whatever file or server they came from. */
@NullMarked
package io.flowstamp.flow;

import org.jspecify.annotations.NullMarked;
