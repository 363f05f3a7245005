/** Layered configuration whose values know where they came from. */
@NullMarked
package io.flowstamp.config;

import org.jspecify.annotations.NullMarked;
