/** Reading XML safely. */
@NullMarked
package io.flowstamp.nifi.xml;

import org.jspecify.annotations.NullMarked;
