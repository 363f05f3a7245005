package io.flowstamp.deploy.internal.state;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ListMultimap;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.record.Applied.Build;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The release of a server, and the component types that it has.
 *
 * @param bundles the bundles that offer each type
 */
public record Catalog(NifiTarget target, ListMultimap<String, Tree> bundles) {
  private static final LoadingCache<ComponentType, Map<String, String>> DEFAULTS =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Catalog::defaults));

  /** Asks the server. It takes its time to answer, in which the caller can go on. */
  public static Supplier<Catalog> ask(Rest rest) {
    // First a small question, whose answer shows a wrong address for what it is.
    rest.get("flow/about");
    return Meanwhile.start(() -> read(rest));
  }

  private static Catalog read(Rest rest) {
    RuntimeManifest manifest = RuntimeManifest.read(rest);
    return new Catalog(NifiTarget.of(manifest.descriptors()), manifest.bundles());
  }

  /** The bundle that the server would take for a processor or service. */
  public Optional<Tree> bundleFor(Element element) {
    List<Tree> offered = bundles.get(element.type());
    String named = coordinates(element.json().get("bundle"));
    return offered.stream()
        .filter(it -> offered.size() == 1 || coordinates(it).equals(named))
        .findFirst();
  }

  /** A bundle as people write it. */
  public static String coordinates(Tree bundle) {
    return bundle.get("group").text()
        + ":"
        + bundle.get("artifact").text()
        + ":"
        + bundle.get("version").text();
  }

  /** From 2.9 on, a replace starts what it adds if anything in the group runs or is enabled. */
  public boolean startsWhatItAdds() {
    return !target.isBefore(2, 9);
  }

  /** Whether the server has the very bundle that a processor or service names. */
  public boolean offersBundleOf(Element element) {
    String named = coordinates(element.json().get("bundle"));
    return bundles.get(element.type()).stream().map(Catalog::coordinates).anyMatch(named::equals);
  }

  /** The code behind an element of a download. */
  public Build buildOf(Element element) {
    return element.type().isEmpty()
        ? Build.NONE
        : new Build(
            coordinates(element.json().get("bundle")),
            target.type(element.type()).map(DEFAULTS::getUnchecked).orElse(Map.of()));
  }

  private static Map<String, String> defaults(ComponentType type) {
    Map<String, String> defaults = new TreeMap<>();
    type.properties()
        .forEach(
            (key, it) ->
                Optional.ofNullable(it.defaultValue())
                    .ifPresent(value -> defaults.put(key, value)));
    return defaults;
  }
}
