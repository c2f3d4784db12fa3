package io.cubeline.dictionary.segment;

import io.cubeline.core.bytes.ByteStrings;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Distinct byte strings, numbered in the order in which they were first added. */
final class ValueSet {
  private final ByteStrings values = new ByteStrings(16);

  /** Open addressing. An entry is the hash's high half above the value's number plus one. */
  private long[] table = new long[64];

  int size() {
    return values.size();
  }

  ByteStrings values() {
    return values;
  }

  long memoryBytes() {
    return values.memoryBytes() + (long) Long.BYTES * table.length;
  }

  /** Returns the value's number, which for a new one is the former {@link #size()}. */
  int add(ByteStrings source, int index) {
    int hash = (int) (source.hash(index) >>> 32);
    int mask = table.length - 1;
    int slot = hash & mask;
    for (long entry = table[slot]; entry != 0; entry = table[slot]) {
      if ((int) (entry >>> 32) == hash && values.compare((int) entry - 1, source, index) == 0) {
        return (int) entry - 1;
      }
      slot = (slot + 1) & mask;
    }
    values.add(source, index);
    table[slot] = (long) hash << 32 | values.size();
    if (values.size() * 2 > table.length) {
      grow();
    }
    return values.size() - 1;
  }

  /** The values' numbers, in the order of the values. */
  int[] sorted() {
    int shared = size() == 0 ? 0 : values.length(0);
    for (int i = 1; i < size() && shared > 0; i++) {
      shared = Math.min(shared, values.sharedPrefix(0, values, i));
    }
    // Most of the order is in the first bytes that differ, and those sort without a cache miss.
    long[] heads = new long[size()];
    long[] numbers = new long[size()];
    for (int i = 0; i < heads.length; i++) {
      heads[i] = head(i, shared);
      numbers[i] = i;
    }
    LongArrays.radixSort(heads, numbers);
    int[] order = Arrays.stream(numbers).mapToInt(number -> (int) number).toArray();
    for (int from = 0, to = 1; from < order.length; from = to++) {
      while (to < order.length && heads[to] == heads[from]) {
        to++;
      }
      if (to - from > 1) {
        IntArrays.quickSort(order, from, to, (left, right) -> values.compare(left, values, right));
      }
    }
    return order;
  }

  /** Eight bytes of a value, padded with zeros, as a signed number in their unsigned order. */
  private long head(int index, int skipped) {
    byte[] bytes = values.array();
    int start = values.start(index);
    int length = values.length(index);
    long head = 0;
    for (int at = skipped; at < skipped + Long.BYTES; at++) {
      head = head << 8 | (at < length ? bytes[start + at] & 0xFF : 0);
    }
    return head ^ Long.MIN_VALUE;
  }

  private void grow() {
    long[] old = table;
    table = new long[old.length * 2];
    int mask = table.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (table[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        table[slot] = entry;
      }
    }
  }
}
