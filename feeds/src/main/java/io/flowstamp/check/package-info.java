/** Finds the mistakes in a repository of templates, feeds and profiles. */
@NullMarked
package io.flowstamp.check;

import org.jspecify.annotations.NullMarked;
