package io.cubeline.sources.hive;

import java.util.List;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.hive_metastoreConstants;

/** A table or a view, as the metastore describes it. */
record HiveTable(Table description) {
  /** With its database, as Hive's users know it. */
  String name() {
    return description.getDbName() + "." + description.getTableName();
  }

  String sql() {
    return HiveSession.name(description.getDbName())
        + "."
        + HiveSession.name(description.getTableName());
  }

  boolean isView() {
    return TableType.VIRTUAL_VIEW.name().equals(description.getTableType());
  }

  /** Whether its rows are those of the files in its folders, and not a storage handler's. */
  boolean hasFiles() {
    return !isView()
        && !description.getParameters().containsKey(hive_metastoreConstants.META_TABLE_STORAGE);
  }

  /** Its partition keys, if its partitions are folders. */
  List<String> keys() {
    return hasFiles()
        ? description.getPartitionKeys().stream().map(FieldSchema::getName).toList()
        : List.of();
  }

  /** Changes with the way in which its files are read. */
  String settings() {
    return description.getSd()
        + " "
        + description.getViewExpandedText()
        + " "
        + description.getParameters().get(hive_metastoreConstants.DDL_TIME);
  }
}
