package io.cubeline.dictionary.segment;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.ByteStrings;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The distinct values with the lowest hashes. They are an even sample of a column's distinct values
 * however skewed its rows are, and how low their hashes lie tells how many there are in all.
 */
final class ValueSample {
  private static final int SIZE = 2048;

  /** A split point need not be a whole value, but it must reach past prefixes that all share. */
  private static final int KEPT_BYTES = 1024;

  private final NavigableMap<Long, byte[]> byHash = new TreeMap<>();
  private long ceiling = Long.MAX_VALUE;

  void add(ByteStrings values, int index) {
    long hash = values.hash(index) >>> 1;
    if (hash < ceiling) {
      int start = values.start(index);
      int end = start + Math.min(KEPT_BYTES, values.length(index));
      put(hash, Arrays.copyOfRange(values.array(), start, end));
    }
  }

  private void put(long hash, byte[] value) {
    byHash.put(hash, value);
    if (byHash.size() > SIZE) {
      ceiling = Math.min(ceiling, byHash.pollLastEntry().getKey());
    }
  }

  long estimatedValues() {
    return byHash.size() < SIZE
        ? byHash.size()
        : (long) ((SIZE - 1) * (double) Long.MAX_VALUE / byHash.lastKey());
  }

  long estimatedBytes() {
    double length = byHash.values().stream().mapToInt(value -> value.length).average().orElse(0);
    return (long) (estimatedValues() * (length + 1));
  }

  /** The lowest values of all ranges but the first, for at most so many ranges of equal size. */
  List<String> splitPoints(int ranges) {
    List<String> sorted = byHash.values().stream().map(HexFormat.of()::formatHex).sorted().toList();
    return IntStream.range(1, sorted.isEmpty() ? 0 : ranges)
        .mapToObj(range -> sorted.get((int) ((long) range * sorted.size() / ranges)))
        .distinct()
        .toList();
  }

  void write(ByteSink sink) {
    sink.writeVarLong(byHash.size());
    byHash.forEach(
        (hash, value) -> {
          sink.writeVarLong(hash);
          sink.writeSized(value);
        });
  }

  /** Adds what another sample wrote. */
  void merge(ByteSource source) {
    for (int left = source.readVarInt(); left > 0; left--) {
      put(source.readVarLong(), source.readSized());
    }
  }
}
