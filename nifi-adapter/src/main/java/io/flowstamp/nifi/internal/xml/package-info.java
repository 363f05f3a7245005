/** Reading XML safely. */
@NullMarked
package io.flowstamp.nifi.internal.xml;

import org.jspecify.annotations.NullMarked;
