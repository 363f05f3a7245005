/** What a flow means: its elements, their counterparts in another flow, and what differs. */
@NullMarked
package io.flowstamp.nifi.internal.definition;

import org.jspecify.annotations.NullMarked;
