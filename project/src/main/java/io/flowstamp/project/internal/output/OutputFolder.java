package io.flowstamp.project.internal.output;

import io.flowstamp.feeds.Batch;
import io.flowstamp.feeds.Batch.Outcome;
import io.flowstamp.feeds.Batch.Status;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A folder with a file for each member of a project. */
public final class OutputFolder {
  private final Path folder;
  private final Inventory inventory;
  private final List<Path> inputs;

  /**
   * A folder for the members of an inventory.
   *
   * @param inputs the files and folders that must not be written to
   */
  public OutputFolder(Path folder, Inventory inventory, List<Path> inputs) {
    this.folder = folder;
    this.inventory = inventory;
    this.inputs = inputs;
  }

  /**
   * Writes the files on all cores. One that fails stops no other, and keeps its old file.
   *
   * @param listener hears of each member in order, on the calling thread
   */
  public void write(Consumer<Outcome> listener) {
    Set<Path> read = OutputFile.identities(inputs);
    Path place = OutputFile.identity(folder);
    if (read.stream().anyMatch(place::startsWith)) {
      throw new FlowstampException(
          Kind.UNWRITABLE_OUTPUT,
          Location.of(folder.toString()),
          "the project reads its own files from here; choose another output");
    }
    WrittenFiles ledger = WrittenFiles.read(folder);
    List<String> own = new ArrayList<>(ledger.filesOf(owner()));
    own.removeIf(name -> !Files.exists(folder.resolve(name)));
    inventory.forEachMember(
        member -> write(member, read),
        (member, outcome) -> {
          if (outcome.status() != Status.FAILED) {
            own.add(fileName(member));
          }
          listener.accept(outcome);
        });
    ledger.save(owner(), own);
  }

  private Outcome write(Member member, Set<Path> read) {
    Outcome done = Batch.write(member.stamp(), folder, fileName(member), read);
    // The error may be at the template's line, and the mistake in the feed's.
    String name = member.feed().isEmpty() ? member.name() : member + " (" + member.origin() + ")";
    return new Outcome(name, done.status(), done.flow(), done.problems());
  }

  /**
   * Removes the files that this project once wrote for members that it no longer has, and gives
   * them. An inventory that is not complete removes none.
   *
   * @throws FlowstampException if one cannot be removed
   */
  public List<Path> prune() {
    if (!inventory.isComplete()) {
      return List.of();
    }
    // By identity: where case does not count, a feed's old name may be its new file.
    List<Path> files = new ArrayList<>(inputs);
    inventory.members().forEach(member -> files.add(folder.resolve(fileName(member))));
    Set<Path> kept = OutputFile.identities(files);
    WrittenFiles ledger = WrittenFiles.read(folder);
    List<String> own = new ArrayList<>();
    List<Path> removed = new ArrayList<>();
    for (String name : ledger.filesOf(owner())) {
      Path file = folder.resolve(name);
      if (kept.contains(OutputFile.identity(file))) {
        own.add(name);
      } else if (ledger.ownersOf(name).size() == 1 && isOwnFile(file)) {
        removed.add(delete(file));
      }
    }
    ledger.save(owner(), own);
    return removed;
  }

  // The ledger is text that anyone may have edited.
  private boolean isOwnFile(Path file) {
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && OutputFile.identity(file).startsWith(OutputFile.identity(folder));
  }

  private static Path delete(Path file) {
    try {
      Files.delete(file);
      return file;
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, file.toString(), e);
    }
  }

  /** The feeds alone lie at the top, so that a loop over those files meets nothing else. */
  private static String fileName(Member member) {
    String ending = member.template().compiled().flow().extension();
    List<String> path = member.path();
    if (path.isEmpty()) {
      return "services/" + member.template().name() + ending;
    }
    String name = member.feed().map(Feed::categoryAndFeedName).orElse(path.get(path.size() - 1));
    return (member.isSharedFlow() ? Member.SHARED + "/" : "")
        + FeedNames.UNSAFE.replaceFrom(name, '_')
        + ending;
  }

  private String owner() {
    return inventory.owner().orElseThrow();
  }
}
