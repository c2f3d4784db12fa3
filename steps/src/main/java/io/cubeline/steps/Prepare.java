package io.cubeline.steps;

import io.cubeline.core.catalog.Build;
import io.cubeline.core.catalog.Catalog;
import io.cubeline.core.catalog.Change;
import io.cubeline.core.catalog.CubeState;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.time.DayRange;
import io.cubeline.dictionary.global.GlobalDictionary;
import io.cubeline.sources.Source;
import io.cubeline.steps.ready.Readiness;
import io.cubeline.steps.ready.Wait;
import java.io.IOException;
import java.util.Optional;

/** Checks that the source is ready, freezes the days and the definition, and opens the build. */
final class Prepare {
  private final Warehouse warehouse;
  private final Catalog catalog;
  private final Source source;
  private final BuildListener listener;

  Prepare(Warehouse warehouse, Catalog catalog, Source source, BuildListener listener) {
    this.warehouse = warehouse;
    this.catalog = catalog;
    this.source = source;
    this.listener = listener;
  }

  /** Returns false if it resumed the run's open build, which it does if nothing has changed. */
  boolean run(BuildRequest request, CubeModel cube) throws IOException {
    GlobalDictionary.checkTypes(warehouse, cube);
    DayRange days = request.daysIn(source, cube).orElseThrow(() -> Wait.forAnyDay(cube).failure());
    DayRange replaces = replacedBy(request, cube, days);
    String version = source.version(cube, days);
    Wait.requireNone(new Readiness(source, warehouse.configuration(), request, cube, days).waits());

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

  /** The build's own days, but a build of the whole source takes over from another partition. */
  private DayRange replacedBy(BuildRequest request, CubeModel cube, DayRange days)
      throws IOException {
    CubeState state = catalog.state();
    Replacement replacement = new Replacement(catalog, cube);
    boolean takesOver = request.range() == null && !replacement.datedOtherwise(state).isEmpty();
    DayRange replaces = takesOver ? DayRange.ALL : days;
    replacement.check(state, replaces);
    if (takesOver) {
      listener.warn(
          "The cube's partition has changed, so this build replaces every segment with what the"
              + " source has now.");
    }
    return replaces;
  }
}
