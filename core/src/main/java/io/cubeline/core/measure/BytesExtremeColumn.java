package io.cubeline.core.measure;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.type.ValueCodec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Minima or maxima of text or wide decimals, in {@link ValueCodec}'s bytes. */
public final class BytesExtremeColumn implements MeasureColumn {
  private static final int ARRAY_OVERHEAD = 24;

  private final byte[] @Nullable [] values;
  private final boolean max;

  private BytesExtremeColumn(byte[] @Nullable [] values, boolean max) {
    this.values = values;
    this.max = max;
  }

  public static BytesExtremeColumn of(byte[] @Nullable [] values, boolean max) {
    return new BytesExtremeColumn(values, max);
  }

  /** Null for a row without a value. */
  public byte @Nullable [] get(int row) {
    return values[row];
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public BytesExtremeColumn aggregate(int[] groupOfRow, int groups) {
    byte[][] best = new byte[groups][];
    int winning = max ? 1 : -1;
    for (int row = 0; row < values.length; row++) {
      byte[] value = values[row];
      byte[] rival = best[groupOfRow[row]];
      if (value != null && (rival == null || Arrays.compareUnsigned(value, rival) * winning > 0)) {
        best[groupOfRow[row]] = value;
      }
    }
    return of(best, max);
  }

  @Override
  public BytesExtremeColumn select(int[] rows) {
    return of(Arrays.stream(rows).mapToObj(row -> values[row]).toArray(byte[][]::new), max);
  }

  @Override
  public BytesExtremeColumn slice(int from, int to) {
    return of(Arrays.copyOfRange(values, from, to), max);
  }

  @Override
  public BytesExtremeColumn append(List<MeasureColumn> others) {
    return of(
        Columns.all(BytesExtremeColumn.class, this, others).stream()
            .flatMap(part -> Arrays.stream(part.values))
            .toArray(byte[][]::new),
        max);
  }

  @Override
  public void write(ByteSink sink) {
    for (byte[] value : values) {
      sink.writeByte(value == null ? 0 : 1);
      if (value != null) {
        sink.writeSized(value);
      }
    }
  }

  static BytesExtremeColumn read(ByteSource source, int rows, boolean max) {
    byte[][] values = new byte[rows][];
    for (int row = 0; row < rows; row++) {
      if (source.readByte() != 0) {
        values[row] = source.readSized();
      }
    }
    return of(values, max);
  }

  @Override
  public long memoryBytes() {
    return (long) values.length * ARRAY_OVERHEAD + variableBytes(0, values.length);
  }

  @Override
  public long variableBytes(int from, int to) {
    long bytes = 0;
    for (int row = from; row < to; row++) {
      byte[] value = values[row];
      bytes += value == null ? 0 : value.length;
    }
    return bytes;
  }
}
