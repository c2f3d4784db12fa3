package io.cubeline.hbase;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.measure.Slot;
import io.cubeline.core.segment.CuboidStore;
import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.segment.ShardId;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a segment's cuboids straight from its HFiles in the warehouse, with no HBase server. */
public final class HFileStore implements CuboidStore {
  private final Warehouse warehouse;
  private final BlockCodec codec;
  private final List<Region> regions;
  private final Map<StoredFile, CellFile> open = new HashMap<>();

  /** It opens files only as it needs them. */
  public HFileStore(Warehouse warehouse, Segment segment) {
    this(warehouse, segment.slots(), segment.regions());
  }

  public HFileStore(Warehouse warehouse, List<Slot> slots, List<Region> regions) {
    this.warehouse = warehouse;
    this.codec = new BlockCodec(slots);
    this.regions = List.copyOf(regions);
  }

  @Override
  public void scan(
      Cuboid cuboid, int shard, List<KeyRange> ranges, List<Slot> slots, Visitor visitor)
      throws IOException {
    scan(new ShardScan(new ShardId(cuboid.id(), shard), codec, ranges, slots, visitor));
  }

  void scan(ShardScan scan) throws IOException {
    ShardId shard = scan.shard();
    Optional<Region> region = Region.holding(shard, regions);
    if (region.isEmpty()) {
      return;
    }
    try (CellFile.Cursor blocks = file(region.get().blocks()).cursor();
        CellFile.Cursor sets =
            scan.cells().size() > 1 ? file(requireNonNull(region.get().sets())).cursor() : null) {
      scan.run(
          rowKey -> {
            byte[] row = blocks.rowAtOrAfter(rowKey);
            if (row == null || !ShardId.ofRowKey(ByteBuffer.wrap(row)).equals(shard)) {
              return null;
            }
            return new Blocks.Block(
                row, cell -> (cell == 0 ? blocks : requireNonNull(sets)).value(row, cell));
          });
    }
  }

  private synchronized CellFile file(StoredFile stored) throws IOException {
    CellFile file = open.get(stored);
    if (file == null) {
      file = new CellFile(warehouse, stored);
      open.put(stored, file);
    }
    return file;
  }

  @Override
  public synchronized void close() throws IOException {
    try (Closer closer = Closer.create()) {
      open.values().forEach(closer::register);
      open.clear();
    }
  }
}
