/**
 * Tests for flow templates, without a server. Start from {@link io.flowstamp.testkit.TemplateKit}.
 */
@NullMarked
package io.flowstamp.testkit;

import org.jspecify.annotations.NullMarked;
