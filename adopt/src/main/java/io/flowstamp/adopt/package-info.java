/**
 * The way into a project and back: extracting one from copies, and pulling edits from the canvas.
 */
@NullMarked
package io.flowstamp.adopt;

import org.jspecify.annotations.NullMarked;
