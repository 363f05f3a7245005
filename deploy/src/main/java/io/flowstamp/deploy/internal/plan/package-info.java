/**
 * Works out the steps from what is wanted and what a server holds. Nothing here sends a request.
 */
@NullMarked
package io.flowstamp.deploy.internal.plan;

import org.jspecify.annotations.NullMarked;
