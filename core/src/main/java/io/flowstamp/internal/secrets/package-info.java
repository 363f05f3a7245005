/** What counts as a secret, and how reports hide one. */
@NullMarked
package io.flowstamp.internal.secrets;

import org.jspecify.annotations.NullMarked;
