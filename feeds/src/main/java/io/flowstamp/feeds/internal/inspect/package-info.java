/** What every stamping is inspected for. */
@NullMarked
package io.flowstamp.feeds.internal.inspect;

import org.jspecify.annotations.NullMarked;
