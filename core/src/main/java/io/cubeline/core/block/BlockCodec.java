package io.cubeline.core.block;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.key.Keys;
import io.cubeline.core.measure.MeasureColumn;
import io.cubeline.core.measure.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Encodes sorted rows as cells. The first cell holds the keys and the scalar slots, and each set
 * slot has a cell of its own. The shuffle, the cuboid files and the store all carry these cells.
 */
public final class BlockCodec {
  private final List<Slot> slots;
  private final List<Slot> scalars;
  private final List<Slot> sets;

  /** Gives a block's cells, by number, as they are needed. */
  @FunctionalInterface
  public interface Cells {
    byte[] get(int number) throws IOException;
  }

  public BlockCodec(List<Slot> slots) {
    this.slots = List.copyOf(slots);
    this.scalars = slots.stream().filter(slot -> !slot.isSet()).toList();
    this.sets = slots.stream().filter(Slot::isSet).toList();
  }

  /** Encodes one or more rows that have a column for each slot. */
  public EncodedBlock encode(RowBlock rows) {
    ByteSink main = new ByteSink(rows.size() * 10 + 64);
    ByteSink column = new ByteSink(rows.size() * 4 + 64);
    main.writeVarLong(rows.size());
    rows.keys().write(main);
    List<byte[]> cells = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      column.clear();
      rows.columns().get(i).write(column);
      if (slots.get(i).isSet()) {
        cells.add(column.toArray());
      } else {
        main.writeSized(column.array(), 0, column.size());
      }
    }
    cells.add(0, main.toArray());
    KeyRange keys = new KeyRange(rows.keys().get(0), rows.keys().get(rows.size() - 1));
    return new EncodedBlock(keys, rows.size(), cells);
  }

  /** The numbers of the cells that decoding these slots takes, in order. */
  public List<Integer> cellsOf(List<Slot> wanted) {
    return IntStream.rangeClosed(0, sets.size())
        .filter(cell -> cell == 0 || wanted.contains(sets.get(cell - 1)))
        .boxed()
        .toList();
  }

  public RowBlock decode(EncodedBlock block) throws IOException {
    return decode(block.cells()::get, slots);
  }

  /** Decodes the keys and the wanted slots, in the order asked for, and touches no other. */
  public RowBlock decode(Cells cells, List<Slot> wanted) throws IOException {
    ByteSource main = new ByteSource(cells.get(0));
    int rows = main.readVarInt();
    Keys keys = Keys.read(main, rows);
    Map<Slot, MeasureColumn> columns = new HashMap<>();
    for (Slot slot : scalars) {
      int length = main.readVarInt();
      if (wanted.contains(slot)) {
        columns.put(slot, slot.read(main, rows));
      } else {
        main.skip(length);
      }
    }
    for (int i = 0; i < sets.size(); i++) {
      if (wanted.contains(sets.get(i))) {
        columns.put(sets.get(i), sets.get(i).read(new ByteSource(cells.get(i + 1)), rows));
      }
    }
    return new RowBlock(
        keys, wanted.stream().map(slot -> requireNonNull(columns.get(slot), "slot")).toList());
  }
}
