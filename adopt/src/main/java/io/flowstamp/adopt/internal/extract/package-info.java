/** Turns families of copies into the files of a project. */
@NullMarked
package io.flowstamp.adopt.internal.extract;

import org.jspecify.annotations.NullMarked;
