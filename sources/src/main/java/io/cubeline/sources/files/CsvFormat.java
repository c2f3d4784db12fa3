package io.cubeline.sources.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.cubeline.core.definition.FileTable;
import io.cubeline.sources.files.CsvRows.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
  private static final int BUFFER_BYTES = 2 * CsvRows.MOST_ROW_BYTES;
  private static final int END_MARGIN_BYTES = 1 << 16;

  private static final String END_MARK = "cubeline$end";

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
    long length = texts.length(file);
    FileLayout layout = new CsvHead(table, texts, file).layout();
    CsvDialect dialect = layout.csv();
    if (dialect == null) {
      return layout;
    }
    boolean readable =
        dialect.firstLine() == 1
            && !dialect.padded()
            && !file.isOddlyGzipped()
            && texts.isUtf8(file)
            && endsWell(file, length, layout);
    return readable ? layout : new FileLayout(layout.fields(), layout.whole(), dialect.asUntidy());
  }

  /**
   * DuckDB reads a long file in pieces, and checks each against the next. So if the last piece
   * starts with a bad row, that piece is dropped with no error. This reads the end as one piece,
   * with a row of our own after it, since DuckDB also drops a last row whose quote is left open.
   */
  private boolean endsWell(DataFile file, long length, FileLayout layout) throws IOException {
    if (length <= CsvRows.MOST_ROW_BYTES) {
      return true;
    }
    Path end = db.temporaryFile(".csv");
    try (InputStream in = texts.rawBytes(file)) {
      // A piece is at most a buffer. The margin is for the row that is cut in two here.
      in.skipNBytes(Math.max(0, length - BUFFER_BYTES - END_MARGIN_BYTES));
      int skipped = 0;
      String lineEnd = "\n";
      for (int next = in.read(); next != '\n'; next = in.read()) {
        if (++skipped >= END_MARGIN_BYTES) {
          return false;
        }
        lineEnd = next == '\r' ? "\r\n" : "\n";
      }
      Files.copy(in, end);
      int width = layout.fields().size();
      String delimiters = requireNonNull(layout.csv()).delimiter().repeat(width - 1);
      Files.writeString(end, lineEnd + END_MARK + delimiters, StandardOpenOption.APPEND);

      String whole = "header = false, parallel = false, buffer_size = " + 2 * BUFFER_BYTES;
      // DuckDB checks the encoding only of the cells that are used, so the hash uses them all.
      String marks =
          ("SELECT count(hash(" + each(width, ", ", FileFormat::cell) + "))")
              + (" FILTER (" + FileFormat.cell(0) + " = " + Sql.text(END_MARK) + ")")
              + (" FROM " + readCsv(List.of(end), layout, whole));
      return db.query(marks, row -> row.getLong(1)).get(0) == 1;
    } catch (DuckDb.Failure e) {
      return false;
    } finally {
      Files.deleteIfExists(end);
    }
  }

  @Override
  public String cells(List<DataFile> files, FileLayout layout) throws IOException {
    if (requireNonNull(layout.csv()).untidy()) {
      for (DataFile file : files) {
        examine(file, layout);
      }
    }
    return IntStream.range(0, files.size())
        .boxed()
        .collect(groupingBy(i -> tidied.containsKey(files.get(i)), TreeMap::new, toList()))
        .entrySet()
        .stream()
        .map(group -> cells(files, group.getValue(), layout, group.getKey()))
        .collect(joining(" UNION ALL "));
  }

  /** Tidied files are read by one thread, as they may have line breaks in their values. */
  private String cells(
      List<DataFile> files, List<Integer> positions, FileLayout layout, boolean tidy) {
    List<Path> paths =
        positions.stream().map(files::get).map(f -> tidied.getOrDefault(f, f.path())).toList();
    int width = layout.fields().size();
    String byName =
        IntStream.range(0, width)
            .boxed()
            .sorted(Comparator.comparing(layout.names()::get, String.CASE_INSENSITIVE_ORDER))
            .map(FileFormat::cell)
            .collect(joining(", "));
    String options =
        "header = " + table.header() + ", parallel = " + !tidy + ", buffer_size = " + BUFFER_BYTES;
    return ("SELECT " + FileFormat.ofFile(positions.toString()) + " AS " + FILE)
        + (", hash(" + byName + ") AS " + HASH + ", " + each(width, ", ", FileFormat::cell))
        + (" FROM " + readCsv(paths, layout, options) + " WHERE " + isRow(layout));
  }

  private static String readCsv(List<Path> paths, FileLayout layout, String options) {
    String columns = each(layout.fields().size(), ", ", i -> FileFormat.cell(i) + ": 'VARCHAR'");
    return ("read_csv("
            + Sql.files(paths)
            + ", auto_detect = false, strict_mode = true, "
            + options)
        + (", delim = " + Sql.text(requireNonNull(layout.csv()).delimiter()))
        + ", quote = '\"', escape = '\"', comment = '', hive_partitioning = false"
        + (", max_line_size = " + CsvRows.MOST_ROW_BYTES + ", columns = {" + columns + "})");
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
    long bytes = 0;
    for (String cell : row.cells()) {
      texts.checkDecoded(file, row.line(), cell);
      // As it is written again: in quotes, with its own quotes doubled, before a delimiter.
      bytes += Utf8.encodedLength(cell) + CharMatcher.is('"').countIn(cell) + 3;
    }
    if (bytes >= CsvRows.MOST_ROW_BYTES) {
      throw CsvRows.tooLong(file.name() + ", line " + row.line());
    }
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
