/** What a change means for the flows on a server, told before it lands. */
@NullMarked
package io.flowstamp.review;

import org.jspecify.annotations.NullMarked;
