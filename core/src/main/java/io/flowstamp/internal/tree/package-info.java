/** JSON and YAML as plain data that knows its lines. Not part of the supported API. */
@NullMarked
package io.flowstamp.internal.tree;

import org.jspecify.annotations.NullMarked;
