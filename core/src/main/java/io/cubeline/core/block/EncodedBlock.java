package io.cubeline.core.block;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.key.Key;
import io.cubeline.core.key.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive rows of one shard, as {@link BlockCodec}'s cells.
 *
 * @param keys from its first row's to its last's
 */
public record EncodedBlock(KeyRange keys, int rows, List<byte[]> cells) {
  public EncodedBlock {
    cells = List.copyOf(cells);
  }

  public long bytes() {
    return cells.stream().mapToLong(cell -> cell.length).sum();
  }

  /** Writes it whole, for the shuffle or a cuboid file. */
  public void write(ByteSink sink) {
    sink.writeSized(keys.from().toBytes());
    sink.writeSized(keys.to().toBytes());
    sink.writeVarLong(rows);
    sink.writeVarLong(cells.size());
    cells.forEach(sink::writeSized);
  }

  public static EncodedBlock read(ByteSource source) {
    KeyRange keys = new KeyRange(readKey(source), readKey(source));
    int rows = source.readVarInt();
    List<byte[]> cells = new ArrayList<>();
    for (int left = source.readVarInt(); left > 0; left--) {
      cells.add(source.readSized());
    }
    return new EncodedBlock(keys, rows, cells);
  }

  private static Key readKey(ByteSource source) {
    byte[] bytes = source.readSized();
    return Key.fromBytes(bytes, 0, bytes.length);
  }
}
