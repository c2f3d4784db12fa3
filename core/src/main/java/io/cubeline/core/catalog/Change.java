package io.cubeline.core.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.stream.Stream;

/** What one commit does to a cube. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Change.Open.class, name = "open"),
  @JsonSubTypes.Type(value = Change.Publish.class, name = "publish"),
  @JsonSubTypes.Type(value = Change.Abandon.class, name = "abandon")
})
public sealed interface Change {
  /** The next version of the cube. */
  CubeState applyTo(CubeState state);

  /** Opens a build, and abandons an open one of the same run. */
  record Open(Build build) implements Change {
    @Override
    public CubeState applyTo(CubeState state) {
      Stream<Build> earlier =
          state.builds().stream()
              .map(
                  other ->
                      other.isRun(build.runId(), build.requested())
                          ? other.endedAs(Build.State.ABANDONED)
                          : other);
      return state.next(state.segments(), Stream.concat(earlier, Stream.of(build)).toList());
    }
  }

  /**
   * Replaces days with an open build's segment. Builds of those days that were opened before it end
   * here, which is what keeps older data from being published over newer.
   */
  record Publish(LiveSegment segment) implements Change {
    @Override
    public CubeState applyTo(CubeState state) {
      Build winner = state.build(segment.id());
      Stream<LiveSegment> kept =
          state.segments().stream().filter(other -> !winner.replaces().overlaps(other.days()));
      return state.next(
          Stream.concat(kept, Stream.of(segment)).toList(),
          state.builds().stream().map(build -> outcome(build, winner)).toList());
    }

    private static Build outcome(Build build, Build winner) {
      if (build.id().equals(winner.id())) {
        return build.endedAs(Build.State.PUBLISHED);
      }
      if (build.order() > winner.order() || !winner.replaces().overlaps(build.replaces())) {
        return build;
      }
      return build.endedAs(
          winner.replaces().covers(build.days()) ? Build.State.SUPERSEDED : Build.State.ABANDONED);
    }
  }

  /** Ends an open build without a segment. */
  record Abandon(String buildId) implements Change {
    @Override
    public CubeState applyTo(CubeState state) {
      return state.next(
          state.segments(),
          state.builds().stream()
              .map(b -> b.id().equals(buildId) ? b.endedAs(Build.State.ABANDONED) : b)
              .toList());
    }
  }
}
