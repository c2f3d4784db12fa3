package io.cubeline.cli;

import io.cubeline.templates.Templates;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --templates} option of the commands that render. */
final class TemplatesOption {
  @Option(
      names = "--templates",
      paramLabel = "DIR",
      description = "A folder of templates to use instead of the built-in ones.")
  private @Nullable Path folder;

  Templates chosen(CubelineCommand cubeline) {
    return folder == null ? Templates.BUILT_IN : Templates.in(cubeline.folder().resolve(folder));
  }
}
