package io.cubeline.sources.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.definition.FileTable;
import io.cubeline.sources.files.CsvRows.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;

/**
 * CSV files, read by DuckDB in its strict mode with every cell as text. A file that it cannot read
 * so (another encoding, a title, mixed line ends) is first written out again, tidily.
 */
final class CsvFormat implements FileFormat {
  private final FileTable table;
  private final DuckDb db;
  private final TextFiles texts;
  private final Map<DataFile, Path> tidied = new HashMap<>();

  CsvFormat(FileTable table, DuckDb db) {
    this.table = table;
    this.db = db;
    this.texts = new TextFiles(table);
  }

  @Override
  public FileLayout layout(DataFile file) throws IOException {
    texts.checkComplete(file);
    return new CsvHead(table, texts, file).layout();
  }

  @Override
  public String cells(List<DataFile> files, FileLayout layout) throws IOException {
    CsvDialect dialect = requireNonNull(layout.csv());
    List<Path> paths = new ArrayList<>();
    for (DataFile file : files) {
      boolean oddlyGzipped = file.isGzipped() && !file.name().endsWith(".gz");
      if (mayEndInLongRow(file)
          || dialect.firstLine() > 1
          || dialect.padded()
          || oddlyGzipped
          || !texts.isUtf8(file)) {
        examine(file, layout);
      }
      paths.add(tidied.getOrDefault(file, file.path()));
    }
    int width = layout.fields().size();
    String cells = each(width, ", ", FileFormat::cell);
    String byName =
        IntStream.range(0, width)
            .boxed()
            .sorted(Comparator.comparing(layout.names()::get, String.CASE_INSENSITIVE_ORDER))
            .map(FileFormat::cell)
            .collect(joining(", "));
    String rows =
        ("SELECT " + FILE + ", hash(" + byName + ") AS " + HASH + ", " + cells)
            + (" FROM read_csv(" + Sql.files(paths) + ", auto_detect = false, strict_mode = true")
            + (", header = " + table.header() + ", delim = " + Sql.text(dialect.delimiter()))
            + ", quote = '\"', escape = '\"', comment = '', hive_partitioning = false"
            + (", max_line_size = "
                + CsvRows.MOST_ROW_BYTES
                + ", buffer_size = "
                + 2 * CsvRows.MOST_ROW_BYTES)
            + (", columns = {" + each(width, ", ", i -> FileFormat.cell(i) + ": 'VARCHAR'") + "})");
    return rows + " WHERE " + isRow(layout);
  }

  /** DuckDB's parallel reader drops a last row that is longer than its buffer, with no error. */
  private static boolean mayEndInLongRow(DataFile file) throws IOException {
    if (file.isGzipped() || file.size() < CsvRows.MOST_ROW_BYTES) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file.path())) {
      in.skipNBytes(file.size() - CsvRows.MOST_ROW_BYTES);
      return new String(in.readNBytes(1 << 16), ISO_8859_1).lines().count() == 1;
    }
  }

  /** Leaves out blank rows, and the headers that joining files end to end leaves among the rows. */
  private String isRow(FileLayout layout) {
    int width = layout.fields().size();
    String first = FileFormat.cell(0);
    String blank = Shape.trimSql("concat(" + each(width, ", ", FileFormat::cell) + ")") + " = ''";
    String header = "false";
    if (table.header() && width > 1) {
      header =
          each(
              width,
              " AND ",
              i ->
                  "ltrim("
                      + FileFormat.cell(i)
                      + ", chr(65279)) IS NOT DISTINCT FROM "
                      + Sql.text(layout.fields().get(i).key()));
    }
    // Nearly every row is told by its first cell.
    String key = Sql.text(layout.fields().get(0).key());
    return ("CASE WHEN "
            + first
            + " >= '!' AND "
            + first
            + " < chr(160) AND "
            + first
            + " <> "
            + key)
        + (" THEN true ELSE NOT (" + blank + " OR (" + header + ")) END");
  }

  @Override
  public boolean examine(DataFile file, FileLayout layout) throws IOException {
    if (tidied.containsKey(file)) {
      return false;
    }
    CsvDialect dialect = requireNonNull(layout.csv());
    int width = layout.fields().size();
    Path copy = db.temporaryFile(".csv");
    CSVFormat tidy =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(dialect.delimiter())
            .setQuoteMode(QuoteMode.ALL)
            .setRecordSeparator('\n')
            .build();
    try (CsvRows rows = open(file, dialect);
        CSVPrinter out = new CSVPrinter(Files.newBufferedWriter(copy), tidy)) {
      if (table.header()) {
        out.printRecord(IntStream.range(0, width).boxed());
      }
      for (Row row = rows.next(); row != null; row = rows.next()) {
        if (isBelowHeader(row, dialect)) {
          check(file, row, width, dialect);
          out.printRecord(row.cells().subList(0, width));
        }
      }
    }
    tidied.put(file, copy);
    return true;
  }

  private void check(DataFile file, Row row, int width, CsvDialect dialect) {
    row.cells().forEach(cell -> texts.checkDecoded(file, row.line(), cell));
    if (row.cells().size() < width || row.extent() > width) {
      String expected =
          table.header()
              ? "the header on line " + dialect.firstLine() + " has " + width
              : "the table '" + table.name() + "' declares " + width + " columns";
      String cure =
          row.extent() > width
              ? "Put a value that holds the delimiter in double quotes"
              : "Complete or remove the row";
      throw file.error(
          row.line(),
          ("The row " + Messages.quote(String.join(dialect.delimiter(), row.cells())))
              + (" has " + Messages.count(row.cells().size(), "field") + ", but " + expected + ". ")
              + (cure
                  + ", or set delimiter if it is not "
                  + Messages.quote(dialect.delimiter())
                  + "."));
    }
  }

  @Override
  public String locate(DataFile file, FileLayout layout, int position, String value)
      throws IOException {
    CsvDialect dialect = requireNonNull(layout.csv());
    try (CsvRows rows = open(file, dialect)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        if (isBelowHeader(row, dialect)
            && position < row.cells().size()
            && Shape.trim(row.cells().get(position)).equals(Shape.trim(value))) {
          return ", line " + row.line();
        }
      }
    }
    return "";
  }

  private boolean isBelowHeader(Row row, CsvDialect dialect) {
    return !table.header() || row.line() > dialect.firstLine();
  }

  private CsvRows open(DataFile file, CsvDialect dialect) throws IOException {
    return new CsvRows(file, texts.open(file), dialect.delimiter(), dialect.padded());
  }

  private static String each(int width, String between, IntFunction<String> piece) {
    return IntStream.range(0, width).mapToObj(piece).collect(joining(between));
  }
}
