package io.cubeline.core.block;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.key.Grouping;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.key.Keys;
import io.cubeline.core.measure.MeasureColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Cuboid rows, by column: their packed keys and their partial results. */
public record RowBlock(Keys keys, List<MeasureColumn> columns) {
  public RowBlock {
    columns = List.copyOf(columns);
    for (MeasureColumn column : columns) {
      checkArgument(
          column.size() == keys.size(), "%s rows for %s keys", column.size(), keys.size());
    }
  }

  public int size() {
    return keys.size();
  }

  /** One row for each distinct key, in key order. */
  public RowBlock aggregate() {
    Grouping grouping = Grouping.of(keys);
    return map(grouping.keys(), c -> c.aggregate(grouping.groupOfRow(), grouping.keys().size()));
  }

  public RowBlock withKeys(Keys newKeys) {
    return new RowBlock(newKeys, columns);
  }

  public RowBlock select(int[] rows) {
    return map(keys.select(rows), column -> column.select(rows));
  }

  public RowBlock slice(int from, int to) {
    if (from == 0 && to == size()) {
      return this;
    }
    return map(keys.slice(from, to), column -> column.slice(from, to));
  }

  /** Of rows in key order, those in the range. */
  public RowBlock clip(KeyRange range) {
    return slice(keys.countBelow(range.from()), keys.countUpTo(range.to()));
  }

  /** The rows of one or more blocks, end to end. */
  public static RowBlock concat(List<RowBlock> blocks) {
    RowBlock first = blocks.get(0);
    if (blocks.size() == 1) {
      return first;
    }
    List<MeasureColumn> columns = new ArrayList<>();
    for (MeasureColumn column : first.columns) {
      int slot = columns.size();
      columns.add(column.append(blocks.stream().skip(1).map(b -> b.columns.get(slot)).toList()));
    }
    return new RowBlock(Keys.concat(blocks.stream().map(RowBlock::keys).toList()), columns);
  }

  /** About how much heap it takes. */
  public long memoryBytes() {
    long bytes = (long) Long.BYTES * keys.words() * size();
    for (MeasureColumn column : columns) {
      bytes += column.memoryBytes();
    }
    return bytes;
  }

  long variableBytes(int from, int to) {
    long bytes = 0;
    for (MeasureColumn column : columns) {
      bytes += column.variableBytes(from, to);
    }
    return bytes;
  }

  private RowBlock map(Keys newKeys, UnaryOperator<MeasureColumn> change) {
    return new RowBlock(newKeys, columns.stream().map(change).toList());
  }
}
