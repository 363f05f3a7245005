/** A feed: the data that one copy of a template is stamped with. */
@NullMarked
package io.flowstamp.metadata;

import org.jspecify.annotations.NullMarked;
