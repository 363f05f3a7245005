/** Finds the mistakes in a repository of templates, feeds and profiles. */
@NullMarked
package io.flowstamp.project.internal.check;

import org.jspecify.annotations.NullMarked;
