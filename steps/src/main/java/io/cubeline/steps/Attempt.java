package io.cubeline.steps;

import io.cubeline.core.catalog.Build;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.jobs.JobRunner;
import org.apache.hadoop.fs.Path;

/**
 * One try at a step. It writes only under its own name, so it cannot harm another try.
 *
 * @param cube as {@code prepare} froze it
 * @param work a new folder for files that only the build needs
 * @param data a new folder for files that become part of the segment
 */
record Attempt(
    Build build, CubeModel cube, EarlierSteps earlier, JobRunner jobs, Path work, Path data) {
  /** The step's name and a random part, which no other attempt has. */
  String name() {
    return data.getName();
  }

  Warehouse warehouse() {
    return jobs.warehouse();
  }
}
