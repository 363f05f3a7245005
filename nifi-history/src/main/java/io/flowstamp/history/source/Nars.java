package io.flowstamp.history.source;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Model;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/** Which NAR packs each module of a release, as the POMs tell. */
public final class Nars {
  private static final String POM = "/pom.xml";

  private final Map<String, Model> modules = new HashMap<>();
  private final ListMultimap<String, String> narsByContent = ArrayListMultimap.create();

  private Nars() {}

  /** Reads the POMs of the release's extensions. */
  public static Nars of(Release release) throws IOException {
    Nars nars = new Nars();
    for (String path : release.extensionFiles().filter(file -> file.endsWith(POM)).toList()) {
      try {
        nars.add(path, new MavenXpp3Reader().read(new StringReader(release.text(path)), false));
      } catch (XmlPullParserException e) {
        throw new IOException(path + " is no POM", e);
      }
    }
    return nars;
  }

  private void add(String path, Model module) {
    modules.put(path, module);
    if (module.getPackaging().equals("nar")) {
      narsByContent.put(module.getArtifactId(), path);
      for (Dependency dependency : module.getDependencies()) {
        if (!List.of("provided", "test").contains(String.valueOf(dependency.getScope()))) {
          narsByContent.put(dependency.getArtifactId(), path);
        }
      }
    }
  }

  /** The artifact of the NAR that packs this file's module; of several, the nearest. */
  public Optional<String> packing(String file) {
    return Optional.ofNullable(modules.get(file.substring(0, file.indexOf("/src/")) + POM))
        .flatMap(module -> Release.nearest(narsByContent.get(module.getArtifactId()), file))
        .map(modules::get)
        .map(Model::getArtifactId);
  }
}
