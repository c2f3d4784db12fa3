package io.cubeline.cli;

import picocli.CommandLine.Option;

/** How a command prints its report. */
final class FormatOption {
  enum Format {
    TABLE,
    JSON
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default) or json.")
  private Format format = Format.TABLE;

  boolean isJson() {
    return format == Format.JSON;
  }
}
