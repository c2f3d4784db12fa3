package io.cubeline.hbase;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.block.RowBlock;
import io.cubeline.core.key.Key;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    ShardId id = new ShardId(cuboid.id(), shard);
    Optional<Region> region = regions.stream().filter(each -> each.holds(id)).findFirst();
    if (region.isEmpty() || ranges.isEmpty()) {
      return;
    }
    boolean wantsSets = slots.stream().anyMatch(Slot::isSet);
    try (CellFile.Cursor blocks = file(region.get().blocks()).cursor();
        CellFile.Cursor sets =
            wantsSets ? file(requireNonNull(region.get().sets())).cursor() : null) {
      new ShardScan(id, blocks, sets, slots, visitor).run(ranges);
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

  /** Reads each block that the ranges touch, once. */
  private final class ShardScan {
    private final ShardId shard;
    private final CellFile.Cursor blocks;
    private final CellFile.@Nullable Cursor sets;
    private final List<Slot> slots;
    private final Visitor visitor;
    private long bytesRead;

    ShardScan(
        ShardId shard,
        CellFile.Cursor blocks,
        CellFile.@Nullable Cursor sets,
        List<Slot> slots,
        Visitor visitor) {
      this.shard = shard;
      this.blocks = blocks;
      this.sets = sets;
      this.slots = slots;
      this.visitor = visitor;
    }

    void run(List<KeyRange> ranges) throws IOException {
      byte[] passed = {};
      for (int first = 0; first < ranges.size(); ) {
        byte[] start = shard.rowKey(ranges.get(first).from());
        byte[] row =
            blocks.rowAtOrAfter(Arrays.compareUnsigned(start, passed) > 0 ? start : passed);
        if (row == null || !ShardId.ofRowKey(ByteBuffer.wrap(row)).equals(shard)) {
          return;
        }
        RowBlock block = codec.decode(cell -> read(row, cell), slots);
        Key last = block.keys().get(block.size() - 1);
        List<RowBlock> inside = new ArrayList<>();
        for (int i = first; i < ranges.size() && ranges.get(i).from().compareTo(last) <= 0; i++) {
          inside.add(block.clip(ranges.get(i)));
          first = ranges.get(i).to().compareTo(last) <= 0 ? i + 1 : i;
        }
        if (!visit(RowBlock.concat(inside))) {
          return;
        }
        passed = CellLayout.chunkRowKey(row, Integer.MAX_VALUE);
      }
    }

    private byte[] read(byte[] row, int cell) {
      byte[] value = (cell == 0 ? blocks : requireNonNull(sets)).value(row, cell);
      bytesRead += value.length;
      return value;
    }

    private boolean visit(RowBlock rows) throws IOException {
      if (rows.size() == 0) {
        return true;
      }
      long bytes = bytesRead;
      bytesRead = 0;
      return visitor.visit(rows, bytes);
    }
  }
}
