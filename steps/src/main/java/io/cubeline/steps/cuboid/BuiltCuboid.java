package io.cubeline.steps.cuboid;

import io.cubeline.core.segment.StoredCuboid;
import java.util.List;

/**
 * A cuboid that a round has written.
 *
 * @param sections those of its shards that have rows
 */
public record BuiltCuboid(long id, int shards, List<Section> sections) {
  public BuiltCuboid {
    sections = List.copyOf(sections);
  }

  public StoredCuboid size() {
    return new StoredCuboid(
        id,
        shards,
        sections.stream().mapToLong(Section::rows).sum(),
        sections.stream().mapToLong(Section::bytes).sum(),
        sections.stream().mapToLong(Section::setBytes).sum());
  }

  /** What it takes in the cuboid files. */
  public long length() {
    return sections.stream().mapToLong(Section::length).sum();
  }
}
