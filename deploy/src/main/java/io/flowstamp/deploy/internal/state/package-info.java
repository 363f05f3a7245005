/** What a server holds below one parent. */
@NullMarked
package io.flowstamp.deploy.internal.state;

import org.jspecify.annotations.NullMarked;
