package io.cubeline.sources.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.CubelineException;
import io.cubeline.sources.files.CsvRows.Row;
import io.cubeline.sources.files.FileLayout.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds a CSV file's delimiter, header and columns from its first rows. DuckDB's sniffer is not
 * asked, because it passes over rows that do not fit its guess.
 */
final class CsvHead {
  /** On a tie the earlier wins: a comma is the likeliest to be part of a value. */
  private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

  private static final int ROWS = 200;
  private static final int MOST_TITLE_ROWS = 30;

  private final FileTable table;
  private final TextFiles texts;
  private final DataFile file;

  CsvHead(FileTable table, TextFiles texts, DataFile file) {
    this.table = table;
    this.texts = texts;
    this.file = file;
  }

  /**
   * The first rows, as one delimiter parts them.
   *
   * @param fault what ended them early
   */
  private record Sample(String delimiter, List<Row> rows, @Nullable CubelineException fault) {
    int width() {
      return commonest(rows, row -> row.cells().size());
    }

    /** How many rows the delimiter parts into the same number of cells. */
    long agreement() {
      int width = width();
      return width < 2 ? 0 : rows.stream().filter(row -> row.cells().size() == width).count();
    }
  }

  FileLayout layout() throws IOException {
    Sample sample = choose();
    sample
        .rows()
        .forEach(row -> texts.checkDecoded(file, row.line(), String.join("", row.cells())));
    boolean padded = isPadded(sample);
    if (padded) {
      sample = read(sample.delimiter(), true);
    }
    if (sample.fault() != null) {
      throw sample.fault();
    }
    List<Row> rows = sample.rows();
    if (rows.isEmpty()) {
      return FileLayout.EMPTY;
    }
    int first = table.header() ? headerOf(rows) : 0;
    List<Row> body = rows.subList(table.header() ? first + 1 : 0, rows.size());
    List<String> names = table.header() ? namesOf(rows.get(first), body) : declaredNames();
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Shapes shapes = Shapes.NONE;
      for (Row row : body) {
        if (!shapes.areWords() && i < row.cells().size() && !row.cells().equals(names)) {
          shapes = shapes.plus(Shape.of(row.cells().get(i)));
        }
      }
      String name = names.get(i);
      fields.add(Field.text(Shape.trim(name).isEmpty() ? "column" + (i + 1) : name, shapes));
    }
    return new FileLayout(
        fields,
        rows.size() < ROWS,
        new CsvDialect(sample.delimiter(), rows.get(first).line(), padded, false));
  }

  private Sample choose() throws IOException {
    Written delimiter = table.delimiter();
    if (delimiter != null) {
      return read(delimiter.text().equals("\\t") ? "\t" : delimiter.text(), false);
    }
    List<Sample> samples = new ArrayList<>();
    for (String candidate : DELIMITERS) {
      samples.add(read(candidate, false));
    }
    Sample best =
        samples.stream()
            .max(Comparator.comparingLong(Sample::agreement).thenComparingInt(Sample::width))
            .orElseThrow();
    boolean oneColumn = best.agreement() == 0 || (table.header() && isOneColumn(best));
    return oneColumn ? samples.get(samples.size() - 1) : best;
  }

  /** Whether the delimiter is in the values alone, as in a column of "a|b". */
  private static boolean isOneColumn(Sample sample) {
    List<Row> rows = sample.rows();
    return rows.size() > 1
        && sample.delimiter().equals("|")
        && rows.get(0).cells().size() == 1
        && rows.get(0).cells().get(0).matches("\\w+")
        && rows.get(1).line() == rows.get(0).line() + 1;
  }

  private Sample read(String delimiter, boolean padded) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CsvRows reader = new CsvRows(file, texts.open(file), delimiter, padded)) {
      Row row;
      while (rows.size() < ROWS && (row = reader.next()) != null) {
        rows.add(row);
      }
      return new Sample(delimiter, rows, null);
    } catch (CubelineException e) {
      return new Sample(delimiter, rows, e);
    }
  }

  /** Whether a space follows every delimiter, in the header and the rows alike. */
  private static boolean isPadded(Sample sample) {
    List<List<String>> rows =
        sample.rows().stream()
            .filter(row -> row.extent() > 1)
            .map(row -> row.cells().subList(1, row.extent()))
            .toList();
    if (rows.isEmpty() || !rows.get(0).stream().allMatch(cell -> cell.startsWith(" "))) {
      return false;
    }
    // A value in quotes may have no space before them. One that has is parted at its delimiters.
    CharMatcher quotable = CharMatcher.anyOf(sample.delimiter() + "\"\n");
    return rows.stream()
        .allMatch(
            cells ->
                cells.stream().anyMatch(cell -> cell.startsWith(" \""))
                    || cells.stream()
                        .allMatch(
                            c -> c.isEmpty() || c.startsWith(" ") || quotable.matchesAnyOf(c)));
  }

  /** The header's position. What is above it is a title. */
  private int headerOf(List<Row> rows) {
    int candidates = Math.min(rows.size(), MOST_TITLE_ROWS + 1);
    int usual = commonest(rows, Row::extent);
    for (int i = 0; i < candidates; i++) {
      Row row = rows.get(i);
      if (row.cells().size() >= usual && namesDeclaredColumn(row) && row.filled() * 2 > usual) {
        return i;
      }
    }
    int header = 0;
    while (header + 1 < candidates && isTitle(rows, header, usual)) {
      header++;
    }
    if (header > 0 && !couldBeHeader(rows.get(header))) {
      // Taking a row of values for the header would lose it. Any misfit is reported with its line.
      return 0;
    }
    return header;
  }

  private static boolean isTitle(List<Row> rows, int position, int usualWidth) {
    Row row = rows.get(position);
    List<Row> below = rows.subList(position + 1, Math.min(rows.size(), MOST_TITLE_ROWS + 2));
    Row header =
        below.stream()
            .filter(next -> next.extent() >= usualWidth && next.extent() > row.extent())
            .findFirst()
            .orElse(null);
    if (header == null || row.extent() >= Math.max(2, usualWidth)) {
      return false;
    }
    // Two or more cells may be a header that lacks a name, unless something sets them apart.
    boolean apart = header.line() > row.line() + 1;
    boolean valuesFollow =
        below.stream().anyMatch(next -> next.line() > header.line() && !couldBeHeader(next));
    return row.filled() == 1 || apart || valuesFollow || !couldBeHeader(row);
  }

  /** Whether it has no dates, and more words than numbers: a column may be named after a year. */
  private static boolean couldBeHeader(Row row) {
    List<Shapes> shapes = row.cells().stream().map(Shape::of).filter(s -> !s.isEmpty()).toList();
    return row.cells().stream()
            .allMatch(
                cell -> cell.isBlank() || cell.matches("(19|20)\\d\\d") || Shape.of(cell).areText())
        && shapes.stream().anyMatch(Shapes::areText);
  }

  private boolean namesDeclaredColumn(Row row) {
    return declaredNames().stream()
        .anyMatch(name -> row.cells().stream().anyMatch(c -> Shape.trim(c).equalsIgnoreCase(name)));
  }

  /** Without the empty columns that a delimiter at the end of each line makes. */
  private static List<String> namesOf(Row header, List<Row> body) {
    int used = body.stream().mapToInt(Row::extent).max().orElse(0);
    int width = Math.max(header.extent(), Math.min(used, header.cells().size()));
    return header.cells().subList(0, width);
  }

  private List<String> declaredNames() {
    return table.columns().stream().map(column -> column.name().text()).toList();
  }

  /** The commonest value, or the largest of several. */
  private static int commonest(List<Row> rows, ToIntFunction<Row> measure) {
    return rows.stream().collect(groupingBy(measure::applyAsInt, counting())).entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
