/** What NiFi's manifests tell about component types and their properties. */
@NullMarked
package io.flowstamp.nifi.descriptors;

import org.jspecify.annotations.NullMarked;
