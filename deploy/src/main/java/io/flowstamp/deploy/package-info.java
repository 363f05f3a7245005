/**
 * Deploys feeds to a NiFi server. Start at {@link io.flowstamp.deploy.Deployer}.
 *
 * <p>Each flow is first compared with the server, which changes nothing and finds every reason to
 * refuse, and only then applied. Nothing is kept on this machine: what the next run needs to know
 * is marked on the group and on its parameters.
 */
@NullMarked
package io.flowstamp.deploy;

import org.jspecify.annotations.NullMarked;
