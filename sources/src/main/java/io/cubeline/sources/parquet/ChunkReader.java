package io.cubeline.sources.parquet;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.cubeline.core.type.DataType;
import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a row group page by page. Unlike Parquet's record readers, it hands on a
 * page's dictionary ids rather than a value for each row.
 */
final class ChunkReader {
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final ValueDecoder decoder;
  private final boolean mayHoldNulls;
  private final @Nullable Dictionary dictionary;
  private final @Nullable Values dictionaryValues;
  private @Nullable Page page;
  private int rowsLeft;

  private record Page(ValuesReader levels, ValuesReader values, boolean holdsIds) {}

  ChunkReader(ColumnDescriptor column, PageReader pages, DataType type, boolean mayHoldNulls)
      throws IOException {
    this.column = column;
    this.pages = pages;
    this.decoder = new ValueDecoder(column.getPrimitiveType(), type);
    this.mayHoldNulls = mayHoldNulls && column.getMaxDefinitionLevel() > 0;
    DictionaryPage entries = pages.readDictionaryPage();
    dictionary = entries == null ? null : entries.getEncoding().initDictionary(column, entries);
    dictionaryValues = dictionary == null ? null : decoder.read(dictionary);
  }

  /** How many rows {@link #read} can give at once. The chunk must have rows left. */
  int rowsInPage() throws IOException {
    while (rowsLeft == 0) {
      DataPage next = pages.readPage();
      checkState(
          next instanceof DataPageV1, "the flat table must have Parquet's first page format");
      page = open((DataPageV1) next);
      rowsLeft = next.getValueCount();
    }
    return rowsLeft;
  }

  ColumnVector read(int rows) {
    Page current = requireNonNull(page);
    rowsLeft -= rows;
    int[] positions = new int[rows];
    int valued = 0;
    for (int row = 0; row < rows; row++) {
      if (mayHoldNulls && current.levels.readInteger() == 0) {
        positions[row] = ColumnVector.NULL;
      } else {
        positions[row] = current.holdsIds ? current.values.readValueDictionaryId() : valued++;
      }
    }
    Values values =
        current.holdsIds ? requireNonNull(dictionaryValues) : decoder.read(current.values, valued);
    return new ColumnVector(values, positions);
  }

  private Page open(DataPageV1 data) throws IOException {
    ByteBufferInputStream in = data.getBytes().toInputStream();
    ValuesReader levels = data.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
    levels.initFromPage(data.getValueCount(), in);
    Encoding encoding = data.getValueEncoding();
    ValuesReader values =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
            : encoding.getValuesReader(column, ValuesType.VALUES);
    values.initFromPage(data.getValueCount(), in);
    return new Page(levels, values, encoding.usesDictionary());
  }
}
