package io.cubeline.sources.load;

import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Project;
import io.cubeline.core.definition.Written;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.sources.files.FileSource;
import io.cubeline.sources.hive.HiveSession;
import io.cubeline.sources.hive.Metastore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Copies a project's file tables into a Hive, with every value and type. */
public final class HiveLoader {
  private final HiveSettings settings;
  private final Configuration hadoop;
  private final Path root;
  private final Consumer<String> warnings;

  /**
   * A table that is in Hive now.
   *
   * @param name with its database
   * @param partitionKey null if it has no partitions
   */
  public record Loaded(String name, @Nullable String partitionKey, int partitions) {}

  /** The tables' files go into a folder for each database, under the root. */
  public HiveLoader(
      HiveSettings settings, Configuration hadoop, Path root, Consumer<String> warnings) {
    this.settings = settings;
    this.hadoop = hadoop;
    this.root = root;
    this.warnings = warnings;
  }

  /**
   * Replaces the tables. All are read first, so a bad value leaves Hive as it was.
   *
   * @param byDay whether to partition fact tables and daily lookups
   */
  public List<Loaded> load(Project project, FileSource files, boolean byDay) throws IOException {
    Map<String, Column> keys = byDay ? DayKeys.of(project, files, warnings) : Map.of();
    List<HiveTableCopy> copies = new ArrayList<>();
    for (FileTable table : project.definition().tables()) {
      checkNames(table.name(), files.schema(table.name()));
      Column key = keys.get(table.name().text());
      copies.add(HiveTableCopy.of(files.export(table.name(), key), key, warnings));
    }
    List<Loaded> loaded = new ArrayList<>();
    try (HiveSession hive = new HiveSession(settings);
        Metastore metastore = new Metastore(settings, hadoop)) {
      hive.execute("CREATE DATABASE IF NOT EXISTS " + HiveSession.name(settings.database()));
      for (HiveTableCopy copy : copies) {
        loaded.add(replace(copy, hive, metastore));
      }
    }
    return loaded;
  }

  private Loaded replace(HiveTableCopy copy, HiveSession hive, Metastore metastore)
      throws IOException {
    String written = copy.rows().schema().name();
    int dot = written.indexOf('.');
    String database = settings.databaseOf(dot < 0 ? null : written.substring(0, dot));
    String table = written.substring(dot + 1).toLowerCase(Locale.ROOT);
    String quoted = HiveSession.name(database) + "." + HiveSession.name(table);

    FileSystem fileSystem = root.getFileSystem(hadoop);
    Path folder = fileSystem.makeQualified(new Path(new Path(root, database), copy.folderName()));
    copy.writeTo(fileSystem, folder);
    if (!metastore.location(database, table).equals(Optional.of(folder.toString()))) {
      hive.execute("CREATE DATABASE IF NOT EXISTS " + HiveSession.name(database));
      hive.execute("DROP TABLE IF EXISTS " + quoted);
      hive.execute(copy.createStatement(quoted, folder));
    }
    Column key = copy.key();
    if (key == null) {
      return new Loaded(database + "." + table, null, 0);
    }
    hive.execute("MSCK REPAIR TABLE " + quoted + " SYNC PARTITIONS");
    return new Loaded(database + "." + table, key.name(), copy.parts().size());
  }

  private static void checkNames(Written table, TableSchema schema) {
    if (table.text().indexOf('.') != table.text().lastIndexOf('.')) {
      throw table.error(
          "Hive cannot name a table '" + table + "'. Rename it, with one dot at most.");
    }
    for (Column column : schema.columns()) {
      if (column.name().contains(".") || column.name().contains(":")) {
        throw table.error(
            ("The table '" + table + "' has the column '" + column.name() + "', and Hive allows")
                + " no dot or colon in a column's name. Rename it in the table's files.");
      }
    }
  }
}
