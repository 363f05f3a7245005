package io.flowstamp.project.internal.output;

import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Keeps a server's runtime manifest, for the commands that ask no server. */
public final class ManifestFile {
  /**
   * What came of saving.
   *
   * @param types how many types of component the server has
   * @param changed false if the file already had these bytes
   */
  public record Saved(int types, boolean changed) {}

  private ManifestFile() {}

  /**
   * Writes a manifest, gzipped if the name says so.
   *
   * @throws FlowstampException if it is no manifest, which leaves the old file as it is
   */
  public static Saved save(byte[] manifest, Path file) {
    boolean gzip = file.toString().endsWith(".gz");
    if (!gzip && !file.toString().endsWith(".json")) {
      throw new FlowstampException(
          Kind.UNWRITABLE_OUTPUT,
          Location.of(file.toString()),
          "the manifest is JSON; give it a file that ends in .json.gz or .json");
    }
    refuseOtherContent(file);
    int types = Descriptors.parse("the server's manifest", manifest).typeNames().size();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = gzip ? new GZIPOutputStream(bytes) : bytes) {
      out.write(manifest);
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, file.toString(), e);
    }
    return new Saved(types, OutputFile.write(file, bytes.toByteArray(), false));
  }

  private static void refuseOtherContent(Path file) {
    try {
      Descriptors.load(Files.exists(file) ? List.of(file) : List.of());
    } catch (FlowstampException e) {
      throw new FlowstampException(
          Kind.UNWRITABLE_OUTPUT,
          Location.of(file.toString()),
          "it holds no manifest, and would be lost; remove it, or choose another file");
    }
  }
}
