/** The {@code flowstamp} command: it parses arguments and prints, and resolves nothing itself. */
@NullMarked
package io.flowstamp.cli;

import org.jspecify.annotations.NullMarked;
