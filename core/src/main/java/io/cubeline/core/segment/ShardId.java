package io.cubeline.core.segment;

import static com.google.common.base.Preconditions.checkArgument;

/** One sorted run of a cuboid's rows. The store is in the order of these. */
public record ShardId(long cuboid, int shard) implements Comparable<ShardId> {
  /** A row key has two bytes for the shard. */
  public static final int MAX_SHARDS = 1 << 16;

  public ShardId {
    checkArgument(cuboid >= 0 && shard >= 0 && shard < MAX_SHARDS, "%s/%s", cuboid, shard);
  }

  @Override
  public int compareTo(ShardId other) {
    int byCuboid = Long.compare(cuboid, other.cuboid);
    return byCuboid != 0 ? byCuboid : Integer.compare(shard, other.shard);
  }
}
