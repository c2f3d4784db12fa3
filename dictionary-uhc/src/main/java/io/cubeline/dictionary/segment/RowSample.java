package io.cubeline.dictionary.segment;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.LongArrays;
import io.cubeline.core.bytes.PackedLongs;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.lattice.Lattice;
import io.cubeline.sources.parquet.ColumnBatch;
import io.cubeline.sources.parquet.ColumnVector;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.SplittableRandom;

/** Random rows of the flat table, as a hash for each dimension, to estimate cuboids' rows from. */
final class RowSample {
  private static final int MAX_ROWS = 1 << 14;
  private static final int MIN_ROWS = 256;

  /** Bounds the work of estimating, which is the sample's rows times the cuboids. */
  private static final int ROWS_TIMES_CUBOIDS = 1 << 21;

  private final int dimensions;
  private final LongArrayList hashes = new LongArrayList();

  RowSample(int dimensions) {
    this.dimensions = dimensions;
  }

  /** The share of rows to sample. */
  static double rate(long rows, Lattice lattice) {
    int wanted = Math.max(MIN_ROWS, Math.min(MAX_ROWS, ROWS_TIMES_CUBOIDS / lattice.ids().size()));
    return Math.min(1, (double) wanted / rows);
  }

  void add(ColumnBatch batch, double rate, SplittableRandom random) {
    for (double row = gap(rate, random); row < batch.rows(); row += 1 + gap(rate, random)) {
      for (int dimension = 0; dimension < dimensions; dimension++) {
        ColumnVector column = batch.columns().get(dimension);
        int position = column.positions()[(int) row];
        long hash = position == ColumnVector.NULL ? 0 : column.values().bytes().hash(position);
        hashes.add(LongArrays.mix(hash + dimension));
      }
    }
  }

  /** How many rows to pass over, so that each is taken independently. */
  private static double gap(double rate, SplittableRandom random) {
    return Math.floor(Math.log(1 - random.nextDouble()) / Math.log1p(-rate));
  }

  /**
   * Takes the number of distinct keys to grow as a power of the number of rows. The power is the
   * share of the sample's keys that occur once, which is the growth rate at the sample's end.
   */
  long estimateRows(Cuboid cuboid, long sourceRows) {
    int rows = hashes.size() / dimensions;
    if (rows == 0) {
      return sourceRows;
    }
    int[] members = cuboid.dimensions().stream().mapToInt(Integer::intValue).toArray();
    Long2IntOpenHashMap occurrences = new Long2IntOpenHashMap(rows);
    int singles = 0;
    for (int row = 0; row < rows; row++) {
      long key = 0;
      for (int dimension : members) {
        key += hashes.getLong(row * dimensions + dimension);
      }
      int before = occurrences.addTo(key, 1);
      singles += before == 0 ? 1 : before == 1 ? -1 : 0;
    }
    double growth = Math.pow((double) sourceRows / rows, (double) singles / occurrences.size());
    return Math.round(occurrences.size() * growth);
  }

  void write(ByteSink sink) {
    sink.writeVarLong(hashes.size());
    PackedLongs.write(sink, hashes.toLongArray());
  }

  /** Adds what another sample wrote. */
  void merge(ByteSource source) {
    hashes.addElements(hashes.size(), PackedLongs.read(source, source.readVarInt()));
  }
}
