/**
 * NiFi's REST API as a busy server, a cluster and the proxies before them offer it. Start at {@link
 * io.flowstamp.deploy.internal.rest.Rest}.
 */
@NullMarked
package io.flowstamp.deploy.internal.rest;

import org.jspecify.annotations.NullMarked;
