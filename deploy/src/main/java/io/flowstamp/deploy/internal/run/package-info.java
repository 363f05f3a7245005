/**
 * A session with a server about one parent: finding it, reading it, and telling that it is still
 * so.
 */
@NullMarked
package io.flowstamp.deploy.internal.run;

import org.jspecify.annotations.NullMarked;
