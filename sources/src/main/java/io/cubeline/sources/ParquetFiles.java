package io.cubeline.sources;

import java.util.List;
import org.apache.hadoop.fs.Path;

/** Parquet files of one schema. With no rows there may be no files. */
public record ParquetFiles(List<Path> files, long rows) {
  public ParquetFiles {
    files = List.copyOf(files);
  }
}
