/** Flows, with the reasons for their values or with their differences, as one web page. */
@NullMarked
package io.flowstamp.review.internal.page;

import org.jspecify.annotations.NullMarked;
