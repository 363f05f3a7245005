package io.flowstamp.testkit;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.resolve.Resolver;

/**
 * A template in one profile.
 *
 * @param file gives flows as they are written to files, without secrets
 * @param server gives them as they are deployed, with secrets
 */
record Compiled(FeedTemplate file, FeedTemplate server, Resolver resolver) {}
