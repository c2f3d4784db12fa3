package io.cubeline.sources.files;

import static java.util.stream.Collectors.joining;

import io.cubeline.core.type.DataType;
import io.cubeline.sources.files.FileLayout.Field;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Parquet files, whose columns come with types. */
final class ParquetFormat implements FileFormat {
  private final DuckDb db;

  ParquetFormat(DuckDb db) {
    this.db = db;
  }

  /** The type that holds every value of one of DuckDB's, if there is one. */
  static Optional<DataType> typeOf(String storedType) {
    if (storedType.matches("DECIMAL\\(\\d+,\\d+\\)")) {
      return Optional.of(DataType.parse(storedType));
    }
    return Optional.ofNullable(
        switch (storedType) {
          case "BOOLEAN" -> DataType.BOOLEAN;
          case "TINYINT" -> DataType.TINYINT;
          case "SMALLINT", "UTINYINT" -> DataType.SMALLINT;
          case "INTEGER", "USMALLINT" -> DataType.INT;
          case "BIGINT", "UINTEGER" -> DataType.BIGINT;
          case "UBIGINT" -> DataType.decimal(20, 0);
          case "FLOAT" -> DataType.FLOAT;
          case "DOUBLE" -> DataType.DOUBLE;
          case "DATE" -> DataType.DATE;
          case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", Conversions.ZONED ->
              DataType.TIMESTAMP;
          case "VARCHAR", "UUID", "JSON", "TIME" -> DataType.STRING;
          default -> null;
        });
  }

  @Override
  public FileLayout layout(DataFile file) throws IOException {
    try {
      return new FileLayout(
          db.query(
              "DESCRIBE FROM " + Sql.parquet(List.of(file.path())),
              row -> new Field(row.getString(1), row.getString(2), Shapes.of(Shape.TEXT), false)),
          true,
          null);
    } catch (DuckDb.Failure e) {
      throw damaged(file, e);
    }
  }

  @Override
  public String cells(List<DataFile> files, FileLayout layout) {
    List<Field> fields = layout.fields();
    String byName =
        fields.stream()
            .sorted(Comparator.comparing(Field::name, String.CASE_INSENSITIVE_ORDER))
            .map(field -> Sql.name(field.key()))
            .collect(joining(", "));
    String cells =
        IntStream.range(0, fields.size())
            .mapToObj(i -> Sql.name(fields.get(i).key()) + " AS " + FileFormat.cell(i))
            .collect(joining(", "));
    String rest = ", hash(" + byName + ") AS " + HASH + ", " + cells + " FROM ";
    if (layout.positionsOf(FILE).isEmpty()) {
      return "SELECT " + FILE + rest + Sql.parquet(files.stream().map(DataFile::path).toList());
    }
    // The files have a column of their own by that name, which hides DuckDB's.
    return IntStream.range(0, files.size())
        .mapToObj(
            i -> "SELECT " + i + " AS " + FILE + rest + Sql.parquet(List.of(files.get(i).path())))
        .collect(joining(" UNION ALL "));
  }

  @Override
  public boolean examine(DataFile file, FileLayout layout) throws IOException {
    try {
      db.query("SELECT max(" + HASH + ") FROM (" + cells(List.of(file), layout) + ")", row -> true);
      return false;
    } catch (DuckDb.Failure e) {
      throw damaged(file, e);
    }
  }

  @Override
  public String locate(DataFile file, FileLayout layout, int position, String value)
      throws IOException {
    Field field = layout.fields().get(position);
    String cell = Conversions.asText(Sql.name(field.key()), field.storedType());
    long row =
        db.query(
                ("SELECT min(file_row_number) + 1 FROM " + Sql.parquet(List.of(file.path())))
                    + (" WHERE " + cell + " = " + Sql.text(value)),
                result -> result.getLong(1))
            .get(0);
    return row == 0 ? "" : ", row " + row;
  }

  private static RuntimeException damaged(DataFile file, DuckDb.Failure failure)
      throws IOException {
    if (failure.text().contains("Out of Memory")) {
      throw failure;
    }
    return file.error(
        "This cannot be read as Parquet ("
            + failure.reason()
            + "). Write it again, or set the table's format.");
  }
}
