package io.cubeline.sources.files;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** A CSV file's rows with their line numbers, which DuckDB does not give. */
final class CsvRows implements Closeable {
  static final int MOST_ROW_BYTES = 4_000_000;

  private final DataFile file;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;
  private long charactersOfRow;

  /** A row that starts on this line. */
  record Row(long line, List<String> cells) {
    int filled() {
      return (int) cells.stream().filter(cell -> !Shape.trim(cell).isEmpty()).count();
    }

    /** The number of cells up to the last one that is not blank. */
    int extent() {
      int extent = cells.size();
      while (extent > 0 && Shape.trim(cells.get(extent - 1)).isEmpty()) {
        extent--;
      }
      return extent;
    }
  }

  CsvRows(DataFile file, Reader text, String delimiter, boolean padded) throws IOException {
    this.file = file;
    this.parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(padded)
            .build()
            .parse(new Bounded(text));
    this.records = parser.iterator();
  }

  /** The next row that is not blank, or null at the end. */
  @Nullable Row next() throws IOException {
    while (true) {
      line = parser.getCurrentLineNumber() + 1;
      charactersOfRow = 0;
      try {
        if (!records.hasNext()) {
          return null;
        }
      } catch (UncheckedIOException e) {
        if (!String.valueOf(e.getMessage()).contains("encapsulated token")) {
          throw e.getCause();
        }
        throw file.error(
            line,
            "A quoted value is not closed, or goes on after its closing quote. Inside quotes,"
                + " write a quote as two: \"5\"\" disk\".");
      }
      Row row = new Row(line, List.of(records.next().values()));
      if (row.extent() > 0) {
        return row;
      }
    }
  }

  static CubelineException tooLong(String place) {
    return new CubelineException(
        ErrorCode.LIMIT_EXCEEDED,
        place + ": A row is longer than 4 MB. Close any quote that is left open, or shorten it.");
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /** Keeps an open quote from drawing the rest of the file into memory. */
  private final class Bounded extends FilterReader {
    Bounded(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (charactersOfRow > MOST_ROW_BYTES) {
        throw tooLong(file.name() + ", line " + line);
      }
      int read = super.read(buffer, offset, length);
      charactersOfRow += read;
      return read;
    }
  }
}
