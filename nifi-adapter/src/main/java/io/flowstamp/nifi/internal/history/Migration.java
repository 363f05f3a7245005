package io.flowstamp.nifi.internal.history;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one release does to a component when it imports a flow.
 *
 * @param renamed the final key of each key that it renames whatever the values are
 * @param removed the keys that it drops, always or for some values; it may read them first
 * @param consulted the keys that it reads as the file has them, so that renaming them beforehand
 *     may change its result
 * @param relationships the new name of each old relationship, or several if it is split
 * @param createdServices the classes of the controller services that it may create
 */
public record Migration(
    Map<String, String> renamed,
    Set<String> removed,
    Set<String> consulted,
    Map<String, List<String>> relationships,
    Set<String> createdServices) {}
