package io.cubeline.dictionary.flat;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.sources.parquet.ColumnVector;
import io.cubeline.sources.parquet.Values;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's rows into numbers, asking only once about each value of a Parquet dictionary,
 * however many rows and batches use it.
 */
public final class ValueTranslator {
  private static final int UNKNOWN = -1;

  private final Lookup lookup;
  private @Nullable Values known;
  private int[] numbers = new int[0];

  /** Gives a value's number, which is not negative. */
  @FunctionalInterface
  public interface Lookup {
    int numberOf(ByteStrings values, int index) throws IOException;
  }

  public ValueTranslator(Lookup lookup) {
    this.lookup = lookup;
  }

  /** Each row's number, with {@link StoredDictionary#NULL_ID} for NULL. */
  public int[] translate(ColumnVector column) throws IOException {
    ByteStrings values = column.values().bytes();
    if (column.values() != known) {
      known = column.values();
      // Shifted by one, so that NULL's position of -1 needs no branch.
      numbers = new int[values.size() + 1];
      Arrays.fill(numbers, UNKNOWN);
      numbers[0] = StoredDictionary.NULL_ID;
    }
    int[] positions = column.positions();
    int[] translated = new int[positions.length];
    for (int row = 0; row < positions.length; row++) {
      int position = positions[row];
      if (numbers[position + 1] == UNKNOWN) {
        numbers[position + 1] = lookup.numberOf(values, position);
      }
      translated[row] = numbers[position + 1];
    }
    return translated;
  }
}
