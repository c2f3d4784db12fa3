package io.cubeline.core.catalog;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;

/**
 * A build, as the catalog knows it.
 *
 * @param runId the scheduler's name for the run
 * @param requested the days asked for; {@link DayRange#ALL} for the source's whole span
 * @param days the days to build, frozen by {@code prepare}
 * @param replaces the days that publishing takes from other segments: {@code days}, or all days
 * @param definition the key of its {@link CubeModel} in the catalog
 * @param sourceVersion what the source said of its state when the build was opened
 * @param order the version of the commit that opened it. A lower one never publishes over a higher.
 */
public record Build(
    String id,
    String runId,
    DayRange requested,
    DayRange days,
    DayRange replaces,
    String definition,
    String sourceVersion,
    boolean allowEmpty,
    long order,
    State state) {

  /** Only an open build changes its state. */
  public enum State {
    OPEN,
    PUBLISHED,
    /** A later build has published all of its days. */
    SUPERSEDED,
    /** It failed, was started anew, or lost some of its days to a later build. */
    ABANDONED
  }

  public boolean isOpen() {
    return state == State.OPEN;
  }

  boolean isRun(String runId, DayRange requested) {
    return this.runId.equals(runId) && this.requested.equals(requested);
  }

  Build endedAs(State end) {
    return isOpen()
        ? new Build(
            id, runId, requested, days, replaces, definition, sourceVersion, allowEmpty, order, end)
        : this;
  }
}
