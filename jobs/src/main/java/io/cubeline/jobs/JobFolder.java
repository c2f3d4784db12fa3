package io.cubeline.jobs;

import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.JsonFiles;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The files through which a job's driver and its tasks speak. Nothing passes in memory. */
record JobFolder(Warehouse warehouse, Path path) {
  private static final String WAREHOUSE_KEY = "cubeline.warehouse";
  private static final String FOLDER_KEY = "cubeline.job.folder";

  /** What a job is given beside its own spec. Each split is a JSON text. */
  record Setup(Tuning tuning, List<String> splits) {}

  /** Why a task failed. Hadoop's local runner does not pass that on. */
  record Failure(ErrorCode code, String message) {}

  static JobFolder of(Configuration configuration) throws IOException {
    Warehouse warehouse =
        new Warehouse(configuration, new Path(configuration.getRaw(WAREHOUSE_KEY)));
    return new JobFolder(warehouse, warehouse.resolve(configuration.getRaw(FOLDER_KEY)));
  }

  void announceIn(Configuration configuration) {
    configuration.set(WAREHOUSE_KEY, warehouse.root().toString());
    configuration.set(FOLDER_KEY, warehouse.relativize(path));
  }

  JsonFiles files() {
    return new JsonFiles(warehouse.fileSystem());
  }

  Path spec() {
    return new Path(path, "spec.json");
  }

  Path setup() {
    return new Path(path, "setup.json");
  }

  Path failure() {
    return new Path(path, "failure.json");
  }

  static String taskName(boolean map, int number) {
    return (map ? "m-" : "r-") + number;
  }

  static String reportName(String taskName) {
    return taskName + ".report.json";
  }
}
