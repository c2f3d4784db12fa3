package io.cubeline.core.definition;

import io.cubeline.core.type.DataType;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code cubeline.yaml}: CSV, Parquet or JSON Lines files.
 *
 * @param folder the project's folder, against which a relative path is resolved
 * @param path a file or a glob
 * @param columns the columns whose types are declared, in the order written
 * @param format null to go by the files' extension
 * @param delimiter null to detect it
 * @param dateFormat a Java date pattern, for files whose dates would otherwise be ambiguous
 * @param timestampFormat the same for timestamps
 * @param decimalSeparator "." or ",", for files whose numbers would otherwise be ambiguous
 */
public record FileTable(
    Written name,
    Path folder,
    Written path,
    List<DeclaredColumn> columns,
    @Nullable Format format,
    boolean header,
    @Nullable Written encoding,
    @Nullable Written delimiter,
    @Nullable Written dateFormat,
    @Nullable Written timestampFormat,
    @Nullable Written decimalSeparator) {

  public FileTable {
    columns = List.copyOf(columns);
  }

  /** A kind of file. */
  public enum Format {
    CSV,
    PARQUET,
    JSONL
  }

  /** An entry of {@code columns}. */
  public record DeclaredColumn(Written name, DataType type) {}
}
