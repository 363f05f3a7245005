/** Finding, naming and writing files. */
@NullMarked
package io.flowstamp.feeds.internal.files;

import org.jspecify.annotations.NullMarked;
