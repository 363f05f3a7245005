package io.flowstamp.feeds.internal.files;

/**
 * The file that a template was read from, and is named after.
 *
 * @param path as reports give it
 */
public record TemplateFile(String path) {
  /** That of a flow which reports call so; for an entry of an archive, the archive. */
  public static TemplateFile of(String flow, boolean inArchive) {
    return new TemplateFile(inArchive ? flow.replaceFirst("![^!]*$", "") : flow);
  }

  /** Its name without the folders. */
  public String name() {
    return path.replaceFirst(".*[/\\\\]", "");
  }

  /** Its name without the ending, of which {@code .json.gz} is one. */
  public String stem() {
    return name().replaceFirst("(?i)(?<=.)\\.\\w+(\\.gz)?$", "");
  }
}
