package io.flowstamp.history;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;

/** A small repository in NiFi's layout, with one module and one NAR. */
final class Releases {
  private static final String MODULE = "nifi-extension-bundles/b/code/";

  final Multimap<String, String> successors = LinkedHashMultimap.create();
  final List<String> report = new ArrayList<>();
  private final Path folder;
  private final Set<String> components = new TreeSet<>();
  private String nar = "first-nar";

  Releases(Path folder) {
    this.folder = folder;
  }

  /** Writes a class that is not registered; the text follows its package declaration. */
  Releases helper(String name, String text) throws IOException {
    write(file(name), "package " + name.substring(0, name.lastIndexOf('.')) + ";\n" + text);
    return this;
  }

  Releases component(String name, String text) throws IOException {
    components.add(name);
    return helper(name, text);
  }

  Releases remove(String name) throws IOException {
    components.remove(name);
    Files.delete(folder.resolve(file(name)));
    return this;
  }

  Releases nar(String artifact) {
    nar = artifact;
    return this;
  }

  Releases tag(String version) throws IOException, GitAPIException {
    write(MODULE + "pom.xml", "<project><artifactId>code</artifactId></project>");
    write(
        "nifi-extension-bundles/b/nar/pom.xml",
        """
        <project><artifactId>%s</artifactId><packaging>nar</packaging>
        <dependencies><dependency><artifactId>code</artifactId></dependency></dependencies></project>
        """
            .formatted(nar));
    write(
        MODULE + "src/main/resources/META-INF/services/org.apache.nifi.processor.Processor",
        "# Licence\n\n" + String.join("\n", components));
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setAll(true).setSign(false).setMessage(version).call();
      git.tag().setName("rel/nifi-" + version).setSigned(false).call();
    }
    return this;
  }

  /** The table's lines without its comments, with a bar between fields. */
  List<String> table() throws IOException {
    return MakeTable.make(folder, successors, report::add)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.strip().replace('\t', '|'))
        .toList();
  }

  private static String file(String name) {
    return MODULE + "src/main/java/" + name.replace('.', '/') + ".java";
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
  }
}
