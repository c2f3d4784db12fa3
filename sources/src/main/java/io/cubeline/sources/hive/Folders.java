package io.cubeline.sources.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import io.cubeline.core.storage.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.utils.FileUtils;

/** Lists the files behind tables and views. */
final class Folders {
  private final Metastore metastore;
  private final HiveSession session;
  private final Configuration configuration;

  /**
   * What a statement reads.
   *
   * @param complete false if some of it is a storage handler's, whose changes do not show
   */
  record Listing(List<Folder> folders, boolean complete) {}

  /** As {@code EXPLAIN DEPENDENCY} prints them: {@code database@table} and {@code …@partition}. */
  private record Inputs(List<InputTable> inputTables, List<InputPartition> inputPartitions) {}

  private record InputTable(String tablename) {}

  private record InputPartition(@JsonProperty("partitionName") String name) {}

  Folders(Metastore metastore, HiveSession session, Configuration configuration) {
    this.metastore = metastore;
    this.session = session;
    this.configuration = configuration;
  }

  /** Of all the tables that a view reads for a query, the partitions that it cannot prune. */
  Listing behind(String query) throws IOException {
    Inputs inputs = inputs(query);
    List<Folder> folders = new ArrayList<>();
    boolean complete = true;
    for (InputTable input : inputs.inputTables) {
      List<String> name = Splitter.on('@').limit(2).splitToList(input.tablename);
      // A view of constants reads a table that Hive makes up.
      for (HiveTable table :
          metastore.table(name.get(0), name.get(1)).map(HiveTable::new).stream().toList()) {
        String prefix = input.tablename + "@";
        List<String> partitions =
            inputs.inputPartitions.stream()
                .map(InputPartition::name)
                .filter(partition -> partition.startsWith(prefix))
                .map(partition -> partition.substring(prefix.length()))
                .toList();
        complete &= table.hasFiles() || table.isView();
        folders.addAll(table.keys().isEmpty() ? ofWhole(table) : ofPartitions(table, partitions));
      }
    }
    return new Listing(folders, complete);
  }

  int partitionsRead(String query) throws IOException {
    return inputs(query).inputPartitions.size();
  }

  private Inputs inputs(String query) throws IOException {
    String json =
        String.join("", session.query("EXPLAIN DEPENDENCY " + query, row -> row.getString(1)));
    return Json.read(json.getBytes(UTF_8), Inputs.class);
  }

  List<Folder> ofWhole(HiveTable table) throws IOException {
    Table description = table.description();
    if (!table.hasFiles()) {
      return List.of();
    }
    return table.keys().isEmpty()
        ? List.of(
            Folder.list(
                table.name(),
                new Path(description.getSd().getLocation()),
                description.getCreateTime(),
                configuration))
        : ofPartitions(table, metastore.partitionNames(description));
  }

  List<Folder> ofPartitions(HiveTable table, List<String> names) throws IOException {
    List<Folder> folders = new ArrayList<>();
    for (Partition partition : metastore.partitions(table.description(), names)) {
      String name = FileUtils.makePartName(table.keys(), partition.getValues());
      folders.add(
          Folder.list(
              name,
              new Path(partition.getSd().getLocation()),
              partition.getCreateTime(),
              configuration));
    }
    return folders;
  }
}
