package io.cubeline.cli.oracle;

import io.cubeline.core.catalog.Catalog;
import io.cubeline.core.catalog.LiveSegment;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.definition.Project;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.time.DayRange;
import io.cubeline.jobs.Tuning;
import io.cubeline.query.Cubes;
import io.cubeline.query.QueryEngine;
import io.cubeline.query.QueryLimits;
import io.cubeline.sources.files.FileSource;
import io.cubeline.steps.BuildListener;
import io.cubeline.steps.BuildRequest;
import io.cubeline.steps.Builder;
import io.cubeline.steps.Site;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A project in a folder, with the real builder and one engine that outlives the builds. */
final class Workspace implements Closeable {
  private final Path folder;
  private QueryEngine engine;

  Workspace(Path folder) {
    this.folder = folder;
  }

  void write(String file, List<String> lines) throws IOException {
    Path path = folder.resolve(file);
    Files.createDirectories(path.getParent());
    Files.write(path, lines);
  }

  Segment build(String cube, DayRange days, Tuning tuning) throws IOException {
    Project project = Project.load(folder);
    Warehouse warehouse = Warehouse.local(folder);
    BuildRequest request = BuildRequest.anew(project.cube(cube), days.isAll() ? null : days, true);
    try (FileSource source =
        new FileSource(project.definition(), warehouse.configuration(), warehouse.sourceCache())) {
      LiveSegment segment =
          new Builder(
                  new Site(Target.local(project.definition()), warehouse, tuning, any -> source))
              .build(request, BuildListener.SILENT)
              .orElseThrow();
      return new Catalog(warehouse, cube).segment(segment);
    }
  }

  QueryEngine engine() throws IOException {
    if (engine == null) {
      engine = newEngine(QueryLimits.DEFAULT);
    }
    return engine;
  }

  QueryEngine newEngine(QueryLimits limits) throws IOException {
    return new QueryEngine(Warehouse.local(folder), Cubes.of(Project.load(folder)), limits);
  }

  @Override
  public void close() throws IOException {
    if (engine != null) {
      engine.close();
    }
  }
}
