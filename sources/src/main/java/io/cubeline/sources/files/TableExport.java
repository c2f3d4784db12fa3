package io.cubeline.sources.files;

import static java.util.stream.Collectors.joining;

import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.time.DayRange;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * All rows of a file table, read and checked, to be written as Parquet for another engine. The
 * files' columns go by position, so that no reader trips over a name. It lasts as long as its
 * source.
 */
public final class TableExport {
  private final TableSchema schema;
  private final DuckDb db;
  private final Transfers transfers;
  private final java.nio.file.Path rows;

  /**
   * The rows that share a value of the column that the table is split by.
   *
   * @param key null for a table that is not split
   * @param value as text; null for NULL
   * @param digest changes when the rows do
   */
  public record Part(@Nullable Column key, @Nullable String value, String digest) {}

  private TableExport(TableSchema schema, DuckDb db, Transfers transfers, java.nio.file.Path rows) {
    this.schema = schema;
    this.db = db;
    this.transfers = transfers;
    this.rows = rows;
  }

  /** Sorts the rows by the key, if there is one, so that each part is found without a full scan. */
  static TableExport read(SourceTable table, @Nullable Column key, DuckDb db, Transfers transfers)
      throws IOException {
    TableSchema schema = SchemaInference.of(table);
    List<DataFile> files = table.files();
    TableScan scan = new TableScan(table, files, Dating.NONE, schema.columns());
    for (DataFile file : files) {
      scan.checkColumns(file, List.of());
    }
    TableExport export = new TableExport(schema, db, transfers, db.temporaryFile(".parquet"));
    String columns =
        schema.columns().stream()
            .map(column -> Sql.name(column.name()) + " AS " + export.field(column))
            .collect(joining(", "));
    String order = key == null ? "" : " ORDER BY " + (schema.columns().indexOf(key) + 1);
    scan.run(
        DayRange.ALL,
        file -> false,
        all -> db.writeParquet("SELECT " + columns + " FROM (" + all + ")" + order, export.rows));
    return export;
  }

  public TableSchema schema() {
    return schema;
  }

  public Part whole() throws IOException {
    return new Part(
        null, null, db.query("SELECT " + digest() + from(), row -> row.getString(1)).get(0));
  }

  /** A part for each of the key's values, but no more than a number of them. */
  public List<Part> splitBy(Column key, int most) throws IOException {
    return db.query(
        ("SELECT CAST(" + field(key) + " AS VARCHAR), " + digest() + from())
            + (" GROUP BY 1 ORDER BY 1 LIMIT " + most),
        row -> new Part(key, row.getString(1), row.getString(2)));
  }

  /** Writes a part's rows, without its key. */
  public void write(Part part, Path file) throws IOException {
    Column key = part.key();
    String query = "SELECT *" + from();
    if (key != null) {
      String value = part.value();
      query =
          ("SELECT * EXCLUDE (" + field(key) + ")" + from() + " WHERE " + field(key))
              + (value == null
                  ? " IS NULL"
                  : " = CAST(" + Sql.text(value) + " AS " + Sql.type(key.type()) + ")");
    }
    String copy = "COPY (" + query + ") TO ";
    // Without this mark, Hive moves dates before 1582 into the Julian calendar.
    String options =
        " (FORMAT parquet, COMPRESSION snappy, KV_METADATA {'writer.date.proleptic': 'true'})";
    transfers.create(file, local -> db.execute(copy + Sql.text(local.toString()) + options));
  }

  private String digest() {
    String texts =
        schema.columns().stream()
            .map(column -> "CAST(" + field(column) + " AS VARCHAR)")
            .collect(joining(", "));
    return "md5(concat(count(*), ' ', sum(hash(hash(" + texts + ")))))";
  }

  private String from() {
    return " FROM " + Sql.parquet(List.of(rows));
  }

  private String field(Column column) {
    return "c" + schema.columns().indexOf(column);
  }
}
