/**
 * Deploys feeds to a NiFi server. Start at {@link io.flowstamp.deploy.Deployer}.
 *
 * <p>A run reads the server, plans its steps in a pure function, which finds the reasons to refuse,
 * and only then applies them. Nothing is kept on this machine: what the next run needs to know is
 * in the record, a label in the parent.
 */
@NullMarked
package io.flowstamp.deploy;

import org.jspecify.annotations.NullMarked;
