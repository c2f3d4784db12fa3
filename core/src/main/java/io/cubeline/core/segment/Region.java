package io.cubeline.core.segment;

import io.cubeline.core.storage.StoredFile;
import org.jspecify.annotations.Nullable;

/**
 * The HFiles of consecutive shards.
 *
 * @param blocks the HFile of keys and scalar measures
 * @param sets the HFile of id sets, if the cube has any
 */
public record Region(ShardId first, ShardId last, StoredFile blocks, @Nullable StoredFile sets) {
  public boolean holds(ShardId shard) {
    return first.compareTo(shard) <= 0 && shard.compareTo(last) <= 0;
  }

  public long bytes() {
    return blocks.bytes() + (sets == null ? 0 : sets.bytes());
  }
}
