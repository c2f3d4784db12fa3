package io.cubeline.core.measure;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.PackedLongs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Sets of 32-bit ids. Most sets in a cube are tiny, so they lie end to end in one array, each
 * sorted as signed integers, and cost no object. Only a large set is a Roaring bitmap.
 */
public final class IdSetColumn implements MeasureColumn {
  /** The most ids in a list. */
  static final int MAX_LIST = 4096;

  private static final int BITMAP = -1;

  private final int[] offsets;
  private final int[] ids;

  /** By row, whose list is then empty. They are never changed, so columns may share them. */
  private final NavigableMap<Integer, RoaringBitmap> bitmaps;

  private IdSetColumn(int[] offsets, int[] ids, NavigableMap<Integer, RoaringBitmap> bitmaps) {
    this.offsets = offsets;
    this.ids = ids;
    this.bitmaps = bitmaps;
  }

  /**
   * Sets of at most one id.
   *
   * @param positions for each row, where its id is among {@code values}, or -1 if it has none
   * @param values whose low 32 bits are the ids
   */
  public static IdSetColumn ofSingles(int[] positions, long[] values) {
    int[] offsets = new int[positions.length + 1];
    int[] ids = new int[positions.length];
    int count = 0;
    for (int row = 0; row < positions.length; row++) {
      if (positions[row] >= 0) {
        ids[count++] = (int) values[positions[row]];
      }
      offsets[row + 1] = count;
    }
    return new IdSetColumn(offsets, ids, new TreeMap<>());
  }

  public long cardinality(int row) {
    RoaringBitmap bitmap = listSize(row) == 0 ? bitmaps.get(row) : null;
    return bitmap == null ? listSize(row) : bitmap.getLongCardinality();
  }

  /** Adds the ids of a range of rows to a bitmap. */
  public void addTo(RoaringBitmap target, int from, int to) {
    target.addN(ids, offsets[from], offsets[to] - offsets[from]);
    bitmaps.subMap(from, to).values().forEach(target::or);
  }

  /** The lowest and the highest id in any row, as unsigned numbers. */
  public LongSummaryStatistics bounds() {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int i = 0; i < offsets[size()]; i++) {
      min = Math.min(min, ids[i] ^ Integer.MIN_VALUE);
      max = Math.max(max, ids[i] ^ Integer.MIN_VALUE);
    }
    var bounds = new LongSummaryStatistics();
    if (offsets[size()] > 0) {
      bounds.accept(Integer.toUnsignedLong(min ^ Integer.MIN_VALUE));
      bounds.accept(Integer.toUnsignedLong(max ^ Integer.MIN_VALUE));
    }
    for (RoaringBitmap bitmap : bitmaps.values()) {
      bounds.accept(Integer.toUnsignedLong(bitmap.first()));
      bounds.accept(Integer.toUnsignedLong(bitmap.last()));
    }
    return bounds;
  }

  @Override
  public int size() {
    return offsets.length - 1;
  }

  @Override
  public IdSetColumn aggregate(int[] groupOfRow, int groups) {
    int[] ends = new int[groups + 1];
    int[] united = gatherLists(groupOfRow, ends);
    NavigableMap<Integer, RoaringBitmap> large = new TreeMap<>();
    bitmaps.forEach(
        (row, bitmap) ->
            large.computeIfAbsent(groupOfRow[row], group -> new RoaringBitmap()).or(bitmap));
    BitSet hasBitmap = new BitSet();
    large.keySet().forEach(hasBitmap::set);

    IdSorter sorter = new IdSorter(united);
    int[] starts = new int[groups + 1];
    for (int group = 0, from = 0; group < groups; from = ends[group++]) {
      int count = sorter.sortDistinct(from, ends[group], starts[group]);
      if (count > MAX_LIST || hasBitmap.get(group)) {
        RoaringBitmap listed = new RoaringBitmap();
        listed.addN(united, starts[group], count);
        large.computeIfAbsent(group, unused -> new RoaringBitmap()).or(listed);
        count = 0;
      }
      starts[group + 1] = starts[group] + count;
    }
    boolean shrank = starts[groups] < united.length * 3L / 4;
    return new IdSetColumn(starts, shrank ? Arrays.copyOf(united, starts[groups]) : united, large);
  }

  /** Copies each group's lists next to each other, and notes where each group ends. */
  private int[] gatherLists(int[] groupOfRow, int[] ends) {
    for (int row = 0; row < size(); row++) {
      ends[groupOfRow[row] + 1] += listSize(row);
    }
    for (int group = 1; group < ends.length; group++) {
      ends[group] += ends[group - 1];
    }
    int[] gathered = new int[offsets[size()]];
    for (int row = 0; row < size(); row++) {
      int at = ends[groupOfRow[row]];
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        gathered[at++] = ids[i];
      }
      ends[groupOfRow[row]] = at;
    }
    return gathered;
  }

  @Override
  public IdSetColumn select(int[] rows) {
    int[] starts = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      starts[i + 1] = starts[i] + listSize(rows[i]);
    }
    int[] selected = new int[starts[rows.length]];
    NavigableMap<Integer, RoaringBitmap> large = new TreeMap<>();
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(ids, offsets[rows[i]], selected, starts[i], listSize(rows[i]));
      if (listSize(rows[i]) == 0 && bitmaps.containsKey(rows[i])) {
        large.put(i, bitmaps.get(rows[i]));
      }
    }
    return new IdSetColumn(starts, selected, large);
  }

  @Override
  public IdSetColumn slice(int from, int to) {
    int[] starts = new int[to - from + 1];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = offsets[from + i] - offsets[from];
    }
    NavigableMap<Integer, RoaringBitmap> large = new TreeMap<>();
    bitmaps.subMap(from, to).forEach((row, bitmap) -> large.put(row - from, bitmap));
    return new IdSetColumn(starts, Arrays.copyOfRange(ids, offsets[from], offsets[to]), large);
  }

  @Override
  public IdSetColumn append(List<MeasureColumn> others) {
    List<IdSetColumn> parts = Columns.all(IdSetColumn.class, this, others);
    int[] starts = new int[parts.stream().mapToInt(IdSetColumn::size).sum() + 1];
    int[] all = new int[Math.toIntExact(parts.stream().mapToLong(p -> p.offsets[p.size()]).sum())];
    NavigableMap<Integer, RoaringBitmap> large = new TreeMap<>();
    int rows = 0;
    for (IdSetColumn part : parts) {
      int firstRow = rows;
      int firstId = starts[firstRow];
      System.arraycopy(part.ids, 0, all, firstId, part.offsets[part.size()]);
      for (int row = 1; row <= part.size(); row++) {
        starts[firstRow + row] = firstId + part.offsets[row];
      }
      part.bitmaps.forEach((row, bitmap) -> large.put(firstRow + row, bitmap));
      rows += part.size();
    }
    return new IdSetColumn(starts, all, large);
  }

  /** Writes the lists' sizes, their first ids, the steps to their other ids, then the bitmaps. */
  @Override
  public void write(ByteSink sink) {
    long[] sizes = new long[size()];
    int lists = 0;
    for (int row = 0; row < sizes.length; row++) {
      sizes[row] = listSize(row);
      lists += Integer.signum(listSize(row));
    }
    bitmaps.keySet().forEach(row -> sizes[row] = BITMAP);
    long[] firsts = new long[lists];
    long[] steps = new long[offsets[size()] - lists];
    for (int row = 0, list = 0, step = 0; row < sizes.length; row++) {
      if (sizes[row] > 0) {
        firsts[list++] = ids[offsets[row]];
        for (int i = offsets[row] + 1; i < offsets[row + 1]; i++) {
          steps[step++] = (long) ids[i] - ids[i - 1];
        }
      }
    }
    PackedLongs.write(sink, sizes);
    PackedLongs.write(sink, firsts);
    PackedLongs.write(sink, steps);
    for (RoaringBitmap bitmap : bitmaps.values()) {
      ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
      bitmap.serialize(bytes);
      sink.writeSized(bytes.array());
    }
  }

  static IdSetColumn read(ByteSource source, int rows) {
    long[] sizes = PackedLongs.read(source, rows);
    int[] offsets = new int[rows + 1];
    int lists = 0;
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] = offsets[row] + (int) Math.max(0, sizes[row]);
      lists += sizes[row] > 0 ? 1 : 0;
    }
    int[] ids = new int[offsets[rows]];
    long[] firsts = PackedLongs.read(source, lists);
    long[] steps = PackedLongs.read(source, ids.length - lists);
    NavigableMap<Integer, RoaringBitmap> bitmaps = new TreeMap<>();
    for (int row = 0, list = 0, step = 0; row < rows; row++) {
      if (sizes[row] > 0) {
        ids[offsets[row]] = (int) firsts[list++];
        for (int i = offsets[row] + 1; i < offsets[row + 1]; i++) {
          ids[i] = ids[i - 1] + (int) steps[step++];
        }
      } else if (sizes[row] == BITMAP) {
        bitmaps.put(row, readBitmap(source));
      }
    }
    return new IdSetColumn(offsets, ids, bitmaps);
  }

  private static RoaringBitmap readBitmap(ByteSource source) {
    int length = source.readVarInt();
    RoaringBitmap bitmap = new RoaringBitmap();
    try {
      bitmap.deserialize(ByteBuffer.wrap(source.array(), source.position(), length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    source.skip(length);
    return bitmap;
  }

  @Override
  public long memoryBytes() {
    return (long) Integer.BYTES * (offsets.length + ids.length) + bitmapBytes(0, size());
  }

  @Override
  public long variableBytes(int from, int to) {
    return 2L * (offsets[to] - offsets[from]) + bitmapBytes(from, to);
  }

  private long bitmapBytes(int from, int to) {
    return bitmaps.subMap(from, to).values().stream()
        .mapToLong(RoaringBitmap::getLongSizeInBytes)
        .sum();
  }

  private int listSize(int row) {
    return offsets[row + 1] - offsets[row];
  }
}
