package io.cubeline.core.catalog;

import io.cubeline.core.time.DayRange;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A cube as of one commit.
 *
 * @param version 0 before the first commit
 * @param segments by date; no two share a day
 * @param builds in the order in which they were opened
 */
public record CubeState(long version, List<LiveSegment> segments, List<Build> builds) {
  static final CubeState EMPTY = new CubeState(0, List.of(), List.of());

  public CubeState {
    segments = segments.stream().sorted(Comparator.comparing(s -> s.days().from())).toList();
    builds = List.copyOf(builds);
  }

  /** The newest build that a run has opened for these days. */
  public Optional<Build> buildOfRun(String runId, DayRange requested) {
    return buildsOfRun(runId, requested).stream().reduce((earlier, later) -> later);
  }

  public List<Build> buildsOfRun(String runId, DayRange requested) {
    return builds.stream().filter(build -> build.isRun(runId, requested)).toList();
  }

  public Build build(String id) {
    return builds.stream().filter(build -> build.id().equals(id)).findFirst().orElseThrow();
  }

  public List<LiveSegment> segmentsIn(DayRange range) {
    return segments.stream().filter(segment -> segment.days().overlaps(range)).toList();
  }

  /** From the first built day to the last. */
  public Optional<DayRange> span() {
    return segments.stream().map(LiveSegment::days).reduce(DayRange::span);
  }

  /** The days of a range that no segment holds. */
  public List<DayRange> missing(DayRange range) {
    return range.minus(segments.stream().map(LiveSegment::days).toList());
  }

  CubeState next(List<LiveSegment> segments, List<Build> builds) {
    return new CubeState(version + 1, segments, builds);
  }
}
