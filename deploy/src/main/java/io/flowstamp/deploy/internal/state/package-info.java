/** What a server holds below one parent, and the marks that earlier runs left there. */
@NullMarked
package io.flowstamp.deploy.internal.state;

import org.jspecify.annotations.NullMarked;
