package io.flowstamp.cli;

import io.flowstamp.review.internal.compare.VersionValue;
import org.jspecify.annotations.Nullable;

/**
 * A value under two profiles or environments; null for one that lacks the component.
 *
 * @param place the feed if there are several, the group path, the component and the property
 */
record PlacedContrast(String place, @Nullable VersionValue one, @Nullable VersionValue other) {}
