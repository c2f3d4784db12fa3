package io.cubeline.core.bytes;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.function.Function;

/** Loops over {@code long} arrays that keys and measures share. */
public final class LongArrays {
  private LongArrays() {}

  public static long[] select(long[] values, int[] rows) {
    long[] selected = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      selected[i] = values[rows[i]];
    }
    return selected;
  }

  public static <T> long[] concat(List<T> parts, Function<T, long[]> values) {
    return Longs.concat(parts.stream().map(values).toArray(long[][]::new));
  }

  /** A one-to-one hash in which every bit of the input reaches the high bits of the output. */
  public static long mix(long value) {
    long hash = (value + 1) * 0x9E3779B97F4A7C15L;
    return (hash ^ hash >>> 32) * 0xD6E8FEB86659FD93L;
  }
}
