package io.cubeline.sources.parquet;

import java.util.List;

/** Consecutive rows of the flat table, with the columns that were asked for, in that order. */
public record ColumnBatch(int rows, List<ColumnVector> columns) {
  public ColumnBatch {
    columns = List.copyOf(columns);
  }
}
