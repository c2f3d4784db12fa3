package io.cubeline.steps;

import io.cubeline.core.catalog.Build;
import io.cubeline.core.catalog.Catalog;
import io.cubeline.core.catalog.Change;
import io.cubeline.core.catalog.CubeState;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Source;
import java.io.IOException;
import java.util.Optional;

/** Checks that the source is ready, freezes the days and the definition, and opens the build. */
final class Prepare {
  private final Catalog catalog;
  private final Source source;

  Prepare(Catalog catalog, Source source) {
    this.catalog = catalog;
    this.source = source;
  }

  /** Returns false if it resumed the run's open build, which it does if nothing has changed. */
  boolean run(BuildRequest request, CubeModel cube) throws IOException {
    DayRange days = daysOf(request, cube);
    CubeState before = catalog.state();
    // Only a build of the whole source can take over from a cube that had no partition.
    boolean wasWhole = before.segments().stream().anyMatch(segment -> segment.days().isAll());
    DayRange replaces = wasWhole && request.range() == null ? DayRange.ALL : days;
    Publish.checkWholeSegments(cube, before, replaces);
    String version = source.version(cube, days);
    if (!request.allowEmpty() && !source.hasRows(cube, days)) {
      throw noRows(cube, days);
    }

    String definition = catalog.store(cube);
    String id = Names.timed();
    CubeState after =
        catalog.commit(
            state -> {
              Optional<Build> resumable =
                  state
                      .buildOfRun(request.runId(), request.requested())
                      .filter(Build::isOpen)
                      .filter(open -> open.days().equals(days) && open.replaces().equals(replaces))
                      .filter(open -> open.definition().equals(definition))
                      .filter(open -> open.sourceVersion().equals(version))
                      .filter(open -> open.allowEmpty() == request.allowEmpty());
              Build build =
                  new Build(
                      id,
                      request.runId(),
                      request.requested(),
                      days,
                      replaces,
                      definition,
                      version,
                      request.allowEmpty(),
                      state.version() + 1,
                      Build.State.OPEN);
              return resumable.isPresent() ? Optional.empty() : Optional.of(new Change.Open(build));
            });
    return after.builds().stream().anyMatch(build -> build.id().equals(id));
  }

  private DayRange daysOf(BuildRequest request, CubeModel cube) throws IOException {
    if (request.range() != null || cube.partition() == null) {
      return request.requested();
    }
    return source
        .span(cube)
        .orElseThrow(
            () ->
                new CubelineException(
                    ErrorCode.SOURCE_NOT_READY,
                    "The table "
                        + cube.fact().name()
                        + " has no rows with a day, so --all has no days"
                        + " to build. Try again once they have arrived."));
  }

  static CubelineException noRows(CubeModel cube, DayRange days) {
    return new CubelineException(
        ErrorCode.SOURCE_NOT_READY,
        "The table "
            + cube.fact().name()
            + " has no rows"
            + (days.isAll() ? "" : " for " + days)
            + ". Try again once they have arrived or, if there are to be none, pass --allow-empty.");
  }
}
