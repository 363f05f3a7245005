/** How text must be written for NiFi to read it as it is meant. */
@NullMarked
package io.flowstamp.internal.nifitext;

import org.jspecify.annotations.NullMarked;
