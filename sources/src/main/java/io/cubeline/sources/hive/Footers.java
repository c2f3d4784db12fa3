package io.cubeline.sources.hive;

import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.type.DataType;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.statistics.LongStatistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** What the footers of Hive's Parquet files tell. */
final class Footers {
  private Footers() {}

  static List<Column> columns(Configuration configuration, Path file) throws IOException {
    return read(configuration, file).getFileMetaData().getSchema().getFields().stream()
        .map(field -> new Column(field.getName(), typeOf(field.asPrimitiveType())))
        .toList();
  }

  /** Whether any of these bigint columns has a value below zero. */
  static boolean hasNegative(Configuration configuration, Path file, Set<String> columns)
      throws IOException {
    return read(configuration, file).getBlocks().stream()
        .flatMap(block -> block.getColumns().stream())
        .filter(chunk -> columns.contains(chunk.getPath().toDotString()))
        .anyMatch(
            chunk ->
                chunk.getStatistics() instanceof LongStatistics ids
                    && ids.hasNonNullValue()
                    && ids.getMin() < 0);
  }

  private static ParquetMetadata read(Configuration configuration, Path path) throws IOException {
    try (ParquetFileReader file =
        ParquetFileReader.open(HadoopInputFile.fromPath(path, configuration))) {
      return file.getFooter();
    }
  }

  private static DataType typeOf(PrimitiveType stored) {
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      return DataType.decimal(decimal.getPrecision(), decimal.getScale());
    }
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INT32 ->
          logical instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation
              ? DataType.DATE
              : DataType.INT;
      case INT64 ->
          logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation
              ? DataType.TIMESTAMP
              : DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case BINARY -> DataType.STRING;
      case INT96, FIXED_LEN_BYTE_ARRAY ->
          throw new IllegalStateException("the flat table has " + stored);
    };
  }
}
