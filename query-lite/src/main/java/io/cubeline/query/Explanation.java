package io.cubeline.query;

import io.cubeline.core.time.DayRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a query would be answered, or why it would not.
 *
 * @param reads one for each aggregation of source rows, and for each definition among its segments
 * @param obstacles what keeps cubes of the query's tables from answering, even if another does
 * @param refusal the message that the query would be refused with; null if it would be answered
 */
public record Explanation(
    List<Read> reads, List<Obstacle> obstacles, List<String> warnings, @Nullable String refusal) {

  public Explanation {
    reads = List.copyOf(reads);
    obstacles = List.copyOf(obstacles);
    warnings = List.copyOf(warnings);
  }

  /**
   * A cuboid to read.
   *
   * @param cuboid its dimensions, as spelled in the cube file
   * @param segments those left after pruning by day and by value
   * @param builtSegments how many the cube has
   */
  public record Read(
      String cube, List<String> cuboid, List<SegmentRead> segments, int builtSegments) {
    public Read {
      cuboid = List.copyOf(cuboid);
      segments = List.copyOf(segments);
    }
  }

  /**
   * The reading of that cuboid in one segment.
   *
   * @param rows in the whole cuboid, before key ranges narrow it
   * @param bytes likewise
   * @param keyRanges as in "dt = 2024-03-01, page from a to c"; none if all rows are read
   */
  public record SegmentRead(DayRange days, long rows, long bytes, List<String> keyRanges) {
    public SegmentRead {
      keyRanges = List.copyOf(keyRanges);
    }
  }

  /**
   * Why a cube cannot answer.
   *
   * @param reasons sentences, each with its cure
   */
  public record Obstacle(String cube, List<String> reasons) {
    public Obstacle {
      reasons = List.copyOf(reasons);
    }
  }
}
