package io.cubeline.operations;

import io.cubeline.core.definition.CubeDefinition;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Source;
import java.io.IOException;
import java.util.List;

/**
 * What is built of a cube, and whether it still matches the cube file and the source.
 *
 * @param segments by date
 * @param missing days between the first built day and the last that no segment holds
 * @param unbuilt days before or after those, of which the source has rows
 * @param warnings sentences on what could not be checked, or has changed but makes nothing stale
 */
public record CubeStatus(
    String cube,
    List<SegmentStatus> segments,
    List<DayRange> missing,
    List<DayRange> unbuilt,
    List<String> warnings) {

  public CubeStatus {
    segments = List.copyOf(segments);
    missing = List.copyOf(missing);
    unbuilt = List.copyOf(unbuilt);
    warnings = List.copyOf(warnings);
  }

  /** Whether a segment needs a rebuild. Queries read it either way. */
  public enum State {
    READY,
    STALE
  }

  /**
   * A segment that queries read.
   *
   * @param days {@link DayRange#ALL} for a cube without a partition
   * @param reasons sentences on why it is stale
   */
  public record SegmentStatus(
      DayRange days,
      List<String> reasons,
      String buildId,
      long sourceRows,
      long cuboidRows,
      long bytes) {
    public SegmentStatus {
      reasons = List.copyOf(reasons);
    }

    public State state() {
      return reasons.isEmpty() ? State.READY : State.STALE;
    }
  }

  /** A source that cannot be read is a warning, and the cube file is then compared alone. */
  public static CubeStatus of(CubeDefinition cube, Warehouse warehouse, Source source)
      throws IOException {
    return new StatusCheck(cube, warehouse, source).run();
  }
}
