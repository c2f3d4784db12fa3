package io.cubeline.hbase;

import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.measure.Slot;
import io.cubeline.core.segment.CuboidStore;
import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.ShardId;
import io.cubeline.hbase.cluster.HBaseCluster;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads a segment's cuboids from one HBase table, and from nowhere else. */
public final class TableStore implements CuboidStore {
  private final HBaseCluster cluster;
  private final String table;
  private final BlockCodec codec;
  private final List<Region> regions;

  public TableStore(HBaseCluster cluster, String table, List<Slot> slots, List<Region> regions) {
    this.cluster = cluster;
    this.table = table;
    this.codec = new BlockCodec(slots);
    this.regions = List.copyOf(regions);
  }

  /** Whether the cluster has the table, with rows in each of its regions. */
  public boolean isLoaded() throws IOException {
    for (Region region : regions) {
      if (!TableBlocks.isLoaded(cluster, table, region)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void scan(
      Cuboid cuboid, int shard, List<KeyRange> ranges, List<Slot> slots, Visitor visitor)
      throws IOException {
    try {
      scan(new ShardScan(new ShardId(cuboid.id(), shard), codec, ranges, slots, visitor));
    } catch (NotServedException e) {
      throw e.outage()
          .orElseGet(
              () ->
                  new CubelineException(
                      ErrorCode.AUDIT_FAILED, e.getMessage() + ". Load it again.", e));
    }
  }

  void scan(ShardScan scan) throws IOException {
    Optional<Region> region = Region.holding(scan.shard(), regions);
    if (region.isPresent()) {
      scan.run(new TableBlocks(cluster, table, region.get(), scan.shard(), scan.cells()));
    }
  }

  /** The cluster is not its own. */
  @Override
  public void close() {}
}
