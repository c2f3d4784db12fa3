package io.cubeline.core.segment;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.key.Key;
import java.nio.ByteBuffer;

/** One sorted run of a cuboid's rows. The store is in the order of these. */
public record ShardId(long cuboid, int shard) implements Comparable<ShardId> {
  /** A row key has two bytes for the shard. */
  public static final int MAX_SHARDS = 1 << 16;

  public ShardId {
    checkArgument(cuboid >= 0 && shard >= 0 && shard < MAX_SHARDS, "%s/%s", cuboid, shard);
  }

  /** The shard that a row key belongs to. It leaves the buffer's position as it is. */
  public static ShardId ofRowKey(ByteBuffer rowKey) {
    ByteBuffer bytes = rowKey.duplicate();
    return new ShardId(bytes.getLong(), Short.toUnsignedInt(bytes.getShort()));
  }

  /** The cuboid's id, the shard and a key, as bytes that sort in store order. */
  public byte[] rowKey(Key key) {
    byte[] keyBytes = key.toBytes();
    return ByteBuffer.allocate(Long.BYTES + Short.BYTES + keyBytes.length)
        .putLong(cuboid)
        .putShort((short) shard)
        .put(keyBytes)
        .array();
  }

  @Override
  public int compareTo(ShardId other) {
    int byCuboid = Long.compare(cuboid, other.cuboid);
    return byCuboid != 0 ? byCuboid : Integer.compare(shard, other.shard);
  }
}
