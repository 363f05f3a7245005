/** Finds the mistakes in a repository of templates, feeds and profiles. */
@NullMarked
package io.flowstamp.feeds.internal.check;

import org.jspecify.annotations.NullMarked;
