/**
 * A repository of templates, feeds and environments, as its {@code flowstamp.yaml} describes it.
 */
@NullMarked
package io.flowstamp.project;

import org.jspecify.annotations.NullMarked;
