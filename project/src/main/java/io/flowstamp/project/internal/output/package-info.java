/** The files that commands write for a project. */
@NullMarked
package io.flowstamp.project.internal.output;

import org.jspecify.annotations.NullMarked;
