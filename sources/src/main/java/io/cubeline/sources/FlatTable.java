package io.cubeline.sources;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.SourceDay;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A range's fact rows after the cube's joins and filter.
 *
 * @param rows with a column for each of {@link CubeModel#flatColumns()}, of exactly its type. Other
 *     columns are ignored.
 * @param days each day that has fact rows, in order
 * @param undatedRows fact rows that have no partition value, and so belong to no day
 * @param snapshots by {@link CubeModel.Join#snapshotName()}, all of a lookup's columns as they were
 *     joined, with all of its rows or, if it is daily, those of the range's days
 */
public record FlatTable(
    ParquetFiles rows,
    List<SourceDay> days,
    long undatedRows,
    Map<String, ParquetFiles> snapshots) {
  public FlatTable {
    days = List.copyOf(days);
    snapshots = Collections.unmodifiableMap(new TreeMap<>(snapshots));
  }

  /** The name of the column at this position in {@link CubeModel#flatColumns()}. */
  public static String columnName(int position) {
    return "c" + position;
  }

  /** The name of the column that holds that column's ids in its global dictionary. */
  public static String idColumnName(int position) {
    return "g" + position;
  }
}
