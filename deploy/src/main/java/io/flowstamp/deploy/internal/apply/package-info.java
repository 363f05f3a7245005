/** Carries out the steps of a plan, and asks the server what a plan cannot know. */
@NullMarked
package io.flowstamp.deploy.internal.apply;

import org.jspecify.annotations.NullMarked;
