/** Flow files: read into components, and written back with only the changed bytes replaced. */
@NullMarked
package io.flowstamp.nifi.internal.document;

import org.jspecify.annotations.NullMarked;
