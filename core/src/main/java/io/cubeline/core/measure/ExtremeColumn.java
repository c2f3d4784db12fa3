package io.cubeline.core.measure;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.LongArrays;
import io.cubeline.core.bytes.PackedLongs;
import io.cubeline.core.type.ValueCodec;
import java.util.Arrays;
import java.util.List;

/**
 * Minima or maxima of {@link ValueCodec}'s {@code long} codes. A row without a value holds {@link
 * #neutral}, which is also a valid code: the count of NULLs tells the two apart.
 */
public final class ExtremeColumn implements MeasureColumn {
  private final long[] codes;
  private final boolean max;

  private ExtremeColumn(long[] codes, boolean max) {
    this.codes = codes;
    this.max = max;
  }

  public static ExtremeColumn of(long[] codes, boolean max) {
    return new ExtremeColumn(codes, max);
  }

  /** The code that never wins. */
  public static long neutral(boolean max) {
    return max ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  public long get(int row) {
    return codes[row];
  }

  @Override
  public int size() {
    return codes.length;
  }

  @Override
  public ExtremeColumn aggregate(int[] groupOfRow, int groups) {
    long[] best = new long[groups];
    Arrays.fill(best, neutral(max));
    for (int row = 0; row < codes.length; row++) {
      int group = groupOfRow[row];
      best[group] = max ? Math.max(best[group], codes[row]) : Math.min(best[group], codes[row]);
    }
    return of(best, max);
  }

  @Override
  public ExtremeColumn select(int[] rows) {
    return of(LongArrays.select(codes, rows), max);
  }

  @Override
  public ExtremeColumn slice(int from, int to) {
    return of(Arrays.copyOfRange(codes, from, to), max);
  }

  @Override
  public ExtremeColumn append(List<MeasureColumn> others) {
    return of(
        LongArrays.concat(Columns.all(ExtremeColumn.class, this, others), part -> part.codes), max);
  }

  /** Neutral rows are flagged and left out, as each would widen its neighbours to 64 bits. */
  @Override
  public void write(ByteSink sink) {
    long neutral = neutral(max);
    int valued = 0;
    for (long code : codes) {
      valued += code == neutral ? 0 : 1;
    }
    sink.writeVarLong(valued);
    if (valued == codes.length) {
      PackedLongs.write(sink, codes);
    } else {
      PackedLongs.write(sink, Arrays.stream(codes).filter(code -> code != neutral).toArray());
      PackedLongs.write(sink, Arrays.stream(codes).map(code -> code == neutral ? 0 : 1).toArray());
    }
  }

  static ExtremeColumn read(ByteSource source, int rows, boolean max) {
    long[] valued = PackedLongs.read(source, source.readVarInt());
    if (valued.length == rows) {
      return of(valued, max);
    }
    long[] codes = PackedLongs.read(source, rows);
    for (int row = 0, next = 0; row < rows; row++) {
      codes[row] = codes[row] == 0 ? neutral(max) : valued[next++];
    }
    return of(codes, max);
  }

  @Override
  public long memoryBytes() {
    return (long) codes.length * Long.BYTES;
  }
}
