package io.cubeline.hbase;

import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.measure.Slot;
import io.cubeline.core.segment.CuboidStore;
import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.segment.ShardId;
import io.cubeline.hbase.cluster.HBaseCluster;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment from HBase. Where HBase is down or lacks the segment, it reads the same blocks
 * from the warehouse's HFiles, and warns. A refusal is not got around in that way.
 */
final class ServedStore implements CuboidStore {
  private final HBaseCluster cluster;
  private final Segment segment;
  private final BlockCodec codec;
  private final TableRecords records;
  private final HFileStore files;
  private final String warningIfMissing;
  private volatile @Nullable String tableReadLast;

  ServedStore(
      HBaseCluster cluster,
      Segment segment,
      TableRecords records,
      HFileStore files,
      String warningIfMissing) {
    this.cluster = cluster;
    this.segment = segment;
    this.codec = new BlockCodec(segment.slots());
    this.records = records;
    this.files = files;
    this.warningIfMissing = warningIfMissing;
  }

  @Override
  public void scan(
      Cuboid cuboid, int shard, List<KeyRange> ranges, List<Slot> slots, Visitor visitor)
      throws IOException {
    ShardScan scan = new ShardScan(new ShardId(cuboid.id(), shard), codec, ranges, slots, visitor);
    if (Region.holding(scan.shard(), segment.regions()).isEmpty()) {
      return;
    }
    try {
      if (scanAnyTable(scan)) {
        return;
      }
      visitor.warn(warningIfMissing);
    } catch (NotServedException outage) {
      visitor.warn("The warehouse's HFiles were read instead of HBase. " + outage.getMessage());
    }
    files.scan(scan);
  }

  private boolean scanAnyTable(ShardScan scan) throws IOException {
    String likely = tableReadLast;
    if (likely != null && scanTable(likely, scan)) {
      return true;
    }
    // The records are read anew, since a reload may have added one.
    for (String table : records.newestFirst()) {
      if (!table.equals(likely) && scanTable(table, scan)) {
        tableReadLast = table;
        return true;
      }
    }
    return false;
  }

  private boolean scanTable(String table, ShardScan scan) throws IOException {
    try {
      new TableStore(cluster, table, segment.slots(), segment.regions()).scan(scan);
      return true;
    } catch (NotServedException e) {
      if (e.outage().isPresent()) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
