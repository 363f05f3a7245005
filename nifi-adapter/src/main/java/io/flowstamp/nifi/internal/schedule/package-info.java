/** Cron schedules, as NiFi 1 and NiFi 2 read them. */
@NullMarked
package io.flowstamp.nifi.internal.schedule;

import org.jspecify.annotations.NullMarked;
