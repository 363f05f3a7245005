package io.flowstamp.nifi.descriptors;

import com.google.common.io.ByteStreams;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** Finds the manifests in folders, NARs and gzipped files. */
final class Sources {
  private static final String EXTENSIONS = "META-INF/docs/extension-manifest.xml";
  private static final List<String> NAR_ENTRIES = List.of(JarFile.MANIFEST_NAME, EXTENSIONS);

  private Sources() {}

  static Descriptors load(List<Path> paths) {
    List<Problem> problems = new ArrayList<>();
    Descriptors all = Descriptors.none();
    for (Path path : paths) {
      try {
        all = all.and(useful(path.toString(), Files.isDirectory(path) ? folder(path) : file(path)));
      } catch (FlowstampException e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new FlowstampException(problems);
    }
    return all;
  }

  static Descriptors parse(String name, byte[] content) {
    return useful(name, content(name, content));
  }

  private static Descriptors useful(String name, Descriptors found) {
    if (found.isEmpty() && found.nifiMajorVersion().isEmpty()) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT,
          Location.of(name),
          "describes no component; descriptors come from a NAR that holds "
              + EXTENSIONS
              + ", a folder of NARs, that manifest itself, or the JSON of"
              + " /nifi-api/flow/runtime-manifest");
    }
    return found;
  }

  private static Descriptors folder(Path folder) {
    List<Path> nars = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, "*.nar")) {
      listing.forEach(nars::add);
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, folder.toString(), e);
    }
    Collections.sort(nars);
    Descriptors all = Descriptors.none();
    for (Path nar : nars) {
      all = all.and(file(nar));
    }
    return all;
  }

  // A NAR on disk may be far past the limit for a file: only its two manifests are read.
  private static Descriptors file(Path file) {
    String name = file.toString();
    try {
      if (!Files.isRegularFile(file) || !isZip(head(file))) {
        return content(name, Limits.read(file));
      }
      Map<String, byte[]> entries = new HashMap<>();
      try (ZipFile zip = new ZipFile(file.toFile())) {
        for (String wanted : NAR_ENTRIES) {
          ZipEntry entry = zip.getEntry(wanted);
          if (entry != null) {
            entries.put(wanted, Limits.read(name, zip.getInputStream(entry)));
          }
        }
      }
      return nar(name, entries);
    } catch (ZipException e) {
      throw damaged(name);
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, name, e);
    }
  }

  private static byte[] head(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(2);
    }
  }

  private static Descriptors content(String name, byte[] content) {
    try {
      byte[] plain = Limits.isGzip(content) ? Limits.gunzip(name, content) : content;
      return isZip(plain)
          ? nar(name, unzip(name, plain))
          : ManifestReader.read(name, plain, Bundle.UNKNOWN);
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(name);
    }
  }

  private static boolean isZip(byte[] content) {
    return content.length > 1 && content[0] == 'P' && content[1] == 'K';
  }

  private static Map<String, byte[]> unzip(String name, byte[] nar) throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    // Passing an entry inflates it. A NAR is mostly jars, which hardly grow.
    long room = (long) nar.length + Limits.FILE_BYTES;
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(nar))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (NAR_ENTRIES.contains(entry.getName()) && !entries.containsKey(entry.getName())) {
          entries.put(entry.getName(), Limits.read(name, zip));
        }
        room -= ByteStreams.limit(zip, room).transferTo(OutputStream.nullOutputStream());
        if (room == 0) {
          throw new FlowstampException(
              Kind.LIMIT_EXCEEDED,
              Location.of(name),
              "grows by more than the limit of 64 MB when unzipped");
        }
      }
    }
    return entries;
  }

  // Older extension manifests do not name their bundle; the NAR always does.
  private static Descriptors nar(String name, Map<String, byte[]> entries) throws IOException {
    byte[] extensions = entries.get(EXTENSIONS);
    if (extensions == null || extensions.length == 0) {
      return Descriptors.none();
    }
    byte[] manifest = entries.getOrDefault(JarFile.MANIFEST_NAME, new byte[0]);
    Attributes nar = new Manifest(new ByteArrayInputStream(manifest)).getMainAttributes();
    Bundle bundle =
        new Bundle(
            Objects.toString(nar.getValue("Nar-Group"), ""),
            Objects.toString(nar.getValue("Nar-Id"), ""),
            Objects.toString(nar.getValue("Nar-Version"), ""));
    return ManifestReader.read(name + "!/" + EXTENSIONS, extensions, bundle);
  }

  private static FlowstampException damaged(String name) {
    return new FlowstampException(
        Kind.MALFORMED_INPUT,
        Location.of(name),
        "the archive is damaged or cut short; copy it again");
  }
}
