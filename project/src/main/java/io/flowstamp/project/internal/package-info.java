/** What the commands share, and programs have no use for. */
@NullMarked
package io.flowstamp.project.internal;

import org.jspecify.annotations.NullMarked;
