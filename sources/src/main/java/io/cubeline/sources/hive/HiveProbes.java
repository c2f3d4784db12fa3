package io.cubeline.sources.hive;

import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.Probe;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.error.Spelling;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.type.DataType;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** Tries what a build needs of Hive. */
final class HiveProbes {
  private static final String TESTED = "4.0";

  private final Hive hive;
  private final HiveSettings settings;
  private final Warehouse warehouse;

  HiveProbes(Hive hive, HiveSettings settings, Warehouse warehouse) {
    this.hive = hive;
    this.settings = settings;
    this.warehouse = warehouse;
  }

  List<Probe> all() {
    return List.of(
        new Probe("metastore", this::metastore),
        new Probe("hiveserver2", () -> described(hive.session().version())),
        new Probe("work tables", this::write));
  }

  private String metastore() {
    List<String> databases = hive.metastore().databases();
    String work = settings.workDatabase().toLowerCase(Locale.ROOT);
    if (!databases.contains(work)) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "Hive has no database '"
              + work
              + "' for the tables of builds. Create it, or set the target's hive.work_database."
              + Spelling.hint(work, databases));
    }
    return described(hive.metastore().version());
  }

  private static String described(String version) {
    return "version "
        + version
        + (version.startsWith(TESTED + ".") ? "" : ", where only " + TESTED + " is tested");
  }

  /** As in a build: Hive writes into a folder of ours, and we read and delete what it wrote. */
  private String write() throws IOException {
    Path folder = warehouse.resolve(".validate-" + UUID.randomUUID());
    try (WorkTables work = new WorkTables(hive.session(), warehouse, settings.workDatabase())) {
      warehouse.fileSystem().mkdirs(folder);
      WorkTables.Output output =
          work.create(WorkTables.numbered(List.of(DataType.INT)), new Path(folder, "rows"));
      hive.session().execute("INSERT OVERWRITE TABLE " + output.sql() + " SELECT 1");
      if (work.filesOf(output).rows() != 1) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            "What Hive wrote to "
                + Warehouse.display(folder)
                + " is not there. Put the target's warehouse on a file system that Hive shares.");
      }
    } finally {
      warehouse.fileSystem().delete(folder, true);
    }
    return "made in the database " + settings.workDatabase() + ", and written to the warehouse";
  }
}
