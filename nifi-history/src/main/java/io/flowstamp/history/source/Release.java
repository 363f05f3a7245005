package io.flowstamp.history.source;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.body.TypeDeclaration;
import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;

/** The files of one release. Each is read when it is first asked for. */
public final class Release {
  /** NiFi's API left the repository with NiFi 2, so it is left out of NiFi 1 as well. */
  private static final Pattern CLASS_FILE =
      Pattern.compile("(?!nifi-api/).*/src/main/java/(.*)\\.java");

  /** The folders of what NiFi ships as extensions; others hold tests and templates for authors. */
  private static final Pattern EXTENSIONS = Pattern.compile("nifi-(nar|extension)-bundles/.*");

  private final Checkout checkout;
  private final SortedMap<String, ObjectId> files;
  private final ListMultimap<String, String> pathsByClass = ArrayListMultimap.create();
  private final IdentityHashMap<TypeDeclaration<?>, SourceClass> classes = new IdentityHashMap<>();

  private Release(Checkout checkout, SortedMap<String, ObjectId> files) {
    this.checkout = checkout;
    this.files = files;
  }

  static Release of(Checkout checkout, SortedMap<String, ObjectId> files) {
    Release release = new Release(checkout, files);
    for (String path : files.keySet()) {
      Matcher file = CLASS_FILE.matcher(path);
      if (file.matches()) {
        release.pathsByClass.put(file.group(1).replace('/', '.'), path);
      }
    }
    return release;
  }

  /** The paths of the extensions' files, in order. */
  public Stream<String> extensionFiles() {
    return files.keySet().stream().filter(EXTENSIONS.asMatchPredicate());
  }

  /** The content of a file. */
  public String text(String path) {
    return checkout.text(requireNonNull(files.get(path), path));
  }

  /** The syntax tree of a Java file. */
  public CompilationUnit parse(String path) {
    return checkout.parse(path, requireNonNull(files.get(path), path));
  }

  /** The class of this full name. Where several modules have one, that nearest to the asker. */
  public Optional<SourceClass> find(String name, String askingPath) {
    int dot = name.lastIndexOf('.');
    String simpleName = name.substring(dot + 1);
    Optional<String> file = nearest(pathsByClass.get(name), askingPath);
    if (file.isPresent()) {
      return topLevel(file.get(), simpleName);
    }
    return dot < 0
        ? Optional.empty()
        : find(name.substring(0, dot), askingPath).flatMap(outer -> outer.nested(simpleName));
  }

  /** The one of these paths that shares the longest start with another. */
  public static Optional<String> nearest(Collection<String> paths, String other) {
    return paths.stream().max(comparingInt(path -> Strings.commonPrefix(path, other).length()));
  }

  Optional<SourceClass> topLevel(String path, String simpleName) {
    return parse(path).getTypes().stream()
        .filter(type -> type.getNameAsString().equals(simpleName))
        .findFirst()
        .map(type -> classOf(type, path));
  }

  SourceClass classOf(TypeDeclaration<?> declaration, String path) {
    return classes.computeIfAbsent(declaration, unused -> new SourceClass(this, path, declaration));
  }
}
