package io.flowstamp.nifi.internal.versions;

import java.util.Set;

/**
 * One property of a type, under all its names.
 *
 * @param name its key in the target NiFi
 * @param keys each key that it has had or will have
 * @param sensitive whether it is a secret under any of them
 * @param declared false if the target has removed it, or does not have it yet
 */
public record PropertyIdentity(
    String name, Set<String> keys, boolean sensitive, boolean declared) {}
