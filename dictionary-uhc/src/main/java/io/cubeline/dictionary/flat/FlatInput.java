package io.cubeline.dictionary.flat;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.jobs.Balance;
import io.cubeline.jobs.Tuning;
import io.cubeline.sources.FlatTable;
import io.cubeline.sources.parquet.BatchReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The flat table, as a MapReduce input of column batches.
 *
 * @param rowGroups its units of splitting, in order
 */
public record FlatInput(List<RowGroup> rowGroups) {
  /** About what a value takes on its way through a mapper. */
  private static final int BYTES_PER_VALUE = 4;

  public FlatInput {
    rowGroups = List.copyOf(rowGroups);
  }

  /** One of a Parquet file's row groups. */
  public record RowGroup(StoredFile file, int number, long rows) {}

  /** One mapper's share. */
  public record Split(List<RowGroup> rowGroups, List<TableSchema.Column> columns) {}

  public static FlatInput of(Warehouse warehouse, List<Path> files) throws IOException {
    List<RowGroup> rowGroups = new ArrayList<>();
    for (Path path : files) {
      StoredFile file = StoredFile.of(warehouse, path);
      List<Long> sizes = BatchReader.rowGroupSizes(warehouse.configuration(), path);
      for (int number = 0; number < sizes.size(); number++) {
        rowGroups.add(new RowGroup(file, number, sizes.get(number)));
      }
    }
    return new FlatInput(rowGroups);
  }

  /** The flat table's column that holds one of the cube's expressions. */
  public static TableSchema.Column columnOf(CubeModel cube, Expression expression) {
    return new TableSchema.Column(
        FlatTable.columnName(cube.flatColumns().indexOf(expression)), expression.type());
  }

  public long rows() {
    return rowGroups.stream().mapToLong(RowGroup::rows).sum();
  }

  public long bytes() {
    return rowGroups.stream().map(RowGroup::file).distinct().mapToLong(StoredFile::bytes).sum();
  }

  /** The splits of a job that reads these columns with {@link FlatInputFormat}. */
  public List<Split> splits(List<TableSchema.Column> columns, Tuning tuning) {
    int mappers = tuning.tasksFor(rows() * columns.size() * BYTES_PER_VALUE);
    return Balance.inOrder(rowGroups, RowGroup::rows, mappers).stream()
        .map(share -> new Split(share, columns))
        .toList();
  }
}
