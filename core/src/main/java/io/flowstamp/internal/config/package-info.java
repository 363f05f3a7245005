/** The keys of a configuration, as they were typed. */
@NullMarked
package io.flowstamp.internal.config;

import org.jspecify.annotations.NullMarked;
