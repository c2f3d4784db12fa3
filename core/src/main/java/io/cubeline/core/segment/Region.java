package io.cubeline.core.segment;

import io.cubeline.core.storage.StoredFile;
import java.util.List;
import java.util.Optional;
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

  /** The one of a segment's regions that holds a shard. A shard without rows may have none. */
  public static Optional<Region> holding(ShardId shard, List<Region> regions) {
    return regions.stream().filter(region -> region.holds(shard)).findFirst();
  }

  public List<StoredFile> files() {
    return sets == null ? List.of(blocks) : List.of(blocks, sets);
  }

  public long bytes() {
    return blocks.bytes() + (sets == null ? 0 : sets.bytes());
  }
}
