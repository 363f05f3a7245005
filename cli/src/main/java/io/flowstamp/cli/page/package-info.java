/** The explanation of a flow as one self-contained web page. */
@NullMarked
package io.flowstamp.cli.page;

import org.jspecify.annotations.NullMarked;
