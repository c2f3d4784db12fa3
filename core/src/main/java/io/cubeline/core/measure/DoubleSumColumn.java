package io.cubeline.core.measure;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.LongArrays;
import io.cubeline.core.bytes.PackedLongs;
import java.util.Arrays;
import java.util.List;

/** Floating-point sums, held as their bits. */
public final class DoubleSumColumn implements MeasureColumn {
  private final long[] bits;

  private DoubleSumColumn(long[] bits) {
    this.bits = bits;
  }

  public static DoubleSumColumn of(double[] values) {
    long[] bits = new long[values.length];
    for (int row = 0; row < bits.length; row++) {
      bits[row] = Double.doubleToRawLongBits(values[row]);
    }
    return new DoubleSumColumn(bits);
  }

  public double get(int row) {
    return Double.longBitsToDouble(bits[row]);
  }

  @Override
  public int size() {
    return bits.length;
  }

  @Override
  public DoubleSumColumn aggregate(int[] groupOfRow, int groups) {
    double[] sums = new double[groups];
    for (int row = 0; row < bits.length; row++) {
      sums[groupOfRow[row]] += get(row);
    }
    return of(sums);
  }

  @Override
  public DoubleSumColumn select(int[] rows) {
    return new DoubleSumColumn(LongArrays.select(bits, rows));
  }

  @Override
  public DoubleSumColumn slice(int from, int to) {
    return new DoubleSumColumn(Arrays.copyOfRange(bits, from, to));
  }

  @Override
  public DoubleSumColumn append(List<MeasureColumn> others) {
    return new DoubleSumColumn(
        LongArrays.concat(Columns.all(DoubleSumColumn.class, this, others), part -> part.bits));
  }

  @Override
  public void write(ByteSink sink) {
    PackedLongs.write(sink, bits);
  }

  static DoubleSumColumn read(ByteSource source, int rows) {
    return new DoubleSumColumn(PackedLongs.read(source, rows));
  }

  @Override
  public long memoryBytes() {
    return (long) bits.length * Long.BYTES;
  }
}
