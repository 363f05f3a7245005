package io.flowstamp.history.source;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.ImportDeclaration;
import com.github.javaparser.ast.body.ClassOrInterfaceDeclaration;
import com.github.javaparser.ast.body.TypeDeclaration;
import com.github.javaparser.ast.type.ClassOrInterfaceType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class or interface of one release, which knows what the names in its file stand for. */
public final class SourceClass {
  private final Release release;
  private final String path;
  private final TypeDeclaration<?> declaration;
  private final Map<String, Optional<SourceClass>> resolved = new HashMap<>();
  private @Nullable List<SourceClass> hierarchy;

  SourceClass(Release release, String path, TypeDeclaration<?> declaration) {
    this.release = release;
    this.path = path;
    this.declaration = declaration;
  }

  /** The name with its package. */
  public String name() {
    return declaration.getFullyQualifiedName().orElseThrow();
  }

  /** The file, from the repository's root. */
  public String path() {
    return path;
  }

  /** The syntax tree. */
  public TypeDeclaration<?> declaration() {
    return declaration;
  }

  /** The class that this one extends, if NiFi's source has it. */
  public Optional<SourceClass> superclass() {
    return declaration instanceof ClassOrInterfaceDeclaration type && !type.isInterface()
        ? type.getExtendedTypes().getFirst().flatMap(this::supertype)
        : Optional.empty();
  }

  /** This class, its base classes and then their interfaces: the order in which members hide. */
  public List<SourceClass> hierarchy() {
    if (hierarchy == null) {
      Set<SourceClass> all = new LinkedHashSet<>(List.of(this));
      superclass().ifPresent(base -> all.addAll(base.hierarchy()));
      if (declaration instanceof ClassOrInterfaceDeclaration type) {
        for (ClassOrInterfaceType named :
            type.isInterface() ? type.getExtendedTypes() : type.getImplementedTypes()) {
          supertype(named).ifPresent(implemented -> all.addAll(implemented.hierarchy()));
        }
      }
      hierarchy = List.copyOf(all);
    }
    return hierarchy;
  }

  /** The classes in which to look for a field or method that this class names without a prefix. */
  public Stream<SourceClass> scopesOf(String member) {
    // Lazily, as each import that is followed costs a parse.
    Stream<SourceClass> imported = importers(member, true).flatMap(name -> find(name).stream());
    return Stream.concat(enclosing(), imported);
  }

  /** The class that a simple or qualified name means in this class. */
  public Optional<SourceClass> resolve(String name) {
    Optional<SourceClass> known = resolved.get(name);
    if (known == null) {
      int dot = name.lastIndexOf('.');
      known =
          dot < 0
              ? inFile(name).or(() -> inherited(name))
              : resolve(name.substring(0, dot))
                  .flatMap(outer -> outer.nested(name.substring(dot + 1)))
                  .or(() -> find(name));
      resolved.put(name, known);
    }
    return known;
  }

  /** The member class of this name. */
  public Optional<SourceClass> nested(String name) {
    for (var member : declaration.getMembers()) {
      if (member instanceof TypeDeclaration<?> type && type.getNameAsString().equals(name)) {
        return Optional.of(release.classOf(type, path));
      }
    }
    return Optional.empty();
  }

  private Optional<SourceClass> supertype(ClassOrInterfaceType type) {
    String name = type.getNameWithScope();
    return type.getScope().isPresent() ? resolve(name) : inFile(name);
  }

  private Optional<SourceClass> inFile(String name) {
    Stream<String> ownPackage =
        unit().getPackageDeclaration().map(declared -> declared.getNameAsString()).stream();
    return enclosing()
        .flatMap(scope -> scope.nested(name).stream())
        .findFirst()
        .or(() -> release.topLevel(path, name))
        .or(
            () ->
                Stream.concat(importers(name, false), ownPackage)
                    .flatMap(prefix -> find(prefix + "." + name).stream())
                    .findFirst());
  }

  private Optional<SourceClass> inherited(String name) {
    return hierarchy().stream().flatMap(base -> base.nested(name).stream()).findFirst();
  }

  private Stream<SourceClass> enclosing() {
    return declaration.getParentNode().orElseThrow() instanceof TypeDeclaration<?> outer
        ? Stream.concat(Stream.of(this), release.classOf(outer, path).enclosing())
        : Stream.of(this);
  }

  /** The packages or classes from which the file may import this name, those that say so first. */
  private Stream<String> importers(String name, boolean onlyStatic) {
    List<ImportDeclaration> imports =
        unit().getImports().stream().filter(line -> line.isStatic() || !onlyStatic).toList();
    return Stream.concat(
        imports.stream()
            .filter(line -> !line.isAsterisk() && line.getName().getIdentifier().equals(name))
            .map(line -> line.getName().getQualifier().orElseThrow().asString()),
        imports.stream().filter(ImportDeclaration::isAsterisk).map(line -> line.getNameAsString()));
  }

  private Optional<SourceClass> find(String name) {
    return release.find(name, path);
  }

  private CompilationUnit unit() {
    return declaration.findCompilationUnit().orElseThrow();
  }
}
