package io.flowstamp.feeds.internal.files;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes files so that a full disk or a kill leaves the old content, never part of the new. */
public final class OutputFile {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);

  private OutputFile() {}

  /**
   * Writes a file, and its folder if need be.
   *
   * @param secret whether only the owner may read it
   * @return false if it already had these bytes, and was left alone
   * @throws FlowstampException if it cannot be written
   */
  public static boolean write(Path file, byte[] bytes, boolean secret) {
    boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
    try {
      if (!Files.exists(file)) {
        replace(file, bytes, secret && posix ? OWNER_ONLY : null);
      } else if (!Files.isRegularFile(file)) {
        // Such as /dev/stdout, which a rename would destroy; a folder fails here with its reason.
        Files.write(file, bytes);
      } else if (Files.size(file) == bytes.length
          && Arrays.equals(Files.readAllBytes(file), bytes)) {
        if (secret && posix) {
          Files.setPosixFilePermissions(file, OWNER_ONLY);
        }
        return false;
      } else {
        replace(
            file.toRealPath(),
            bytes,
            !posix ? null : secret ? OWNER_ONLY : Files.getPosixFilePermissions(file));
      }
      return true;
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, file.toString(), e);
    }
  }

  /** Refuses to write over one of these {@link #identities}, also by way of a link. */
  public static void refuseInput(Path file, Set<Path> inputs) {
    if (Files.exists(file) && inputs.contains(identity(file))) {
      String message = "this file is an input; choose another output";
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, Location.of(file.toString()), message);
    }
  }

  /** What all the paths of each of these files have in common. */
  public static Set<Path> identities(Collection<Path> files) {
    return files.stream().map(OutputFile::identity).collect(Collectors.toSet());
  }

  /** What two paths of one file have in common. */
  public static Path identity(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException absent) {
      return file.toAbsolutePath().normalize();
    }
  }

  private static void replace(Path file, byte[] bytes, @Nullable Set<PosixFilePermission> mode)
      throws IOException {
    Path draft =
        file.resolveSibling(
            ".flowstamp-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    FileAttribute<?>[] attributes =
        mode == null
            ? new FileAttribute<?>[0]
            : new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(mode)};
    if (file.getParent() != null && !Files.isDirectory(file.getParent())) {
      Files.createDirectories(file.getParent());
    }
    try {
      try (var out =
          Channels.newOutputStream(
              Files.newByteChannel(draft, Set.of(CREATE_NEW, WRITE), attributes))) {
        out.write(bytes);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
  }
}
