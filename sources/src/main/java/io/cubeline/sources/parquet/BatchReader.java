package io.cubeline.sources.parquet;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.model.TableSchema;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads some columns of some rows of a flat table's file, in batches. */
public final class BatchReader implements Closeable {
  /** Few enough that a batch's columns stay in the processor's cache. */
  private static final int BATCH_ROWS = 16_384;

  private final ParquetFileReader file;
  private final List<TableSchema.Column> columns;
  private final Iterator<Rows> ranges;
  private final List<ChunkReader> chunks = new ArrayList<>();
  private long rowsLeft;

  /** The rows of one row group, from one up to but not including another. */
  public record Rows(int rowGroup, long from, long to) {
    public Rows {
      checkArgument(from >= 0 && from < to, "the rows from %s to %s", from, to);
    }

    public long count() {
      return to - from;
    }
  }

  public BatchReader(
      Configuration configuration, Path path, List<Rows> ranges, List<TableSchema.Column> columns)
      throws IOException {
    this.file = open(configuration, path);
    this.columns = List.copyOf(columns);
    this.ranges = List.copyOf(ranges).iterator();
    MessageType schema = file.getFileMetaData().getSchema();
    List<Type> wanted =
        columns.stream().map(TableSchema.Column::name).distinct().map(schema::getType).toList();
    file.setRequestedSchema(new MessageType(schema.getName(), wanted));
  }

  /** The number of rows in each of a file's row groups. */
  public static List<Long> rowGroupSizes(Configuration configuration, Path path)
      throws IOException {
    try (ParquetFileReader file = open(configuration, path)) {
      return file.getRowGroups().stream().map(BlockMetaData::getRowCount).toList();
    }
  }

  private static ParquetFileReader open(Configuration configuration, Path path) throws IOException {
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(path, configuration),
        HadoopReadOptions.builder(configuration, path).usePageChecksumVerification().build());
  }

  /** The next batch, or null after the last. */
  public @Nullable ColumnBatch next() throws IOException {
    if (rowsLeft == 0) {
      if (!ranges.hasNext()) {
        return null;
      }
      Rows range = ranges.next();
      openRowGroup(range.rowGroup);
      for (long skipped = 0; skipped < range.from; ) {
        skipped += read(range.from - skipped).rows();
      }
      rowsLeft = range.count();
    }
    ColumnBatch batch = read(rowsLeft);
    rowsLeft -= batch.rows();
    return batch;
  }

  private ColumnBatch read(long atMost) throws IOException {
    int rows = (int) Math.min(BATCH_ROWS, atMost);
    for (ChunkReader chunk : chunks) {
      rows = Math.min(rows, chunk.rowsInPage());
    }
    List<ColumnVector> vectors = new ArrayList<>();
    for (TableSchema.Column column : columns) {
      // A column that is asked for twice has one reader, and is read once.
      int first = columns.indexOf(column);
      vectors.add(first < vectors.size() ? vectors.get(first) : chunks.get(first).read(rows));
    }
    return new ColumnBatch(rows, vectors);
  }

  private void openRowGroup(int number) throws IOException {
    BlockMetaData metadata = file.getRowGroups().get(number);
    chunks.clear();
    PageReadStore pages = file.readRowGroup(number);
    MessageType schema = file.getFileMetaData().getSchema();
    for (TableSchema.Column column : columns) {
      int first = columns.indexOf(column);
      if (first < chunks.size()) {
        chunks.add(chunks.get(first));
        continue;
      }
      ColumnDescriptor descriptor = schema.getColumnDescription(new String[] {column.name()});
      Statistics<?> statistics =
          metadata.getColumns().get(schema.getColumns().indexOf(descriptor)).getStatistics();
      boolean noNulls =
          statistics != null && statistics.isNumNullsSet() && statistics.getNumNulls() == 0;
      chunks.add(
          new ChunkReader(descriptor, pages.getPageReader(descriptor), column.type(), !noNulls));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
