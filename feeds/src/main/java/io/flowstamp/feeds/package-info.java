/** The front door for programs: compile a template once, and stamp it for any number of feeds. */
@NullMarked
package io.flowstamp.feeds;

import org.jspecify.annotations.NullMarked;
