/** Compiles components once, and resolves them for each feed with a reason for every value. */
@NullMarked
package io.flowstamp.resolve;

import org.jspecify.annotations.NullMarked;
