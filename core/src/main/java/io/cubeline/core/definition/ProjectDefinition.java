package io.cubeline.core.definition;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A project's {@code cubeline.yaml}.
 *
 * @param folder absolute
 */
public record ProjectDefinition(
    Path folder, @Nullable String name, ZoneId timezone, List<FileTable> tables) {
  public ProjectDefinition {
    tables = List.copyOf(tables);
  }
}
