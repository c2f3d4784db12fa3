package io.cubeline.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.block.BlockCutter;
import io.cubeline.core.block.EncodedBlock;
import io.cubeline.core.block.RowBlock;
import io.cubeline.core.key.KeyLayout;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.measure.Slot;
import io.cubeline.core.measure.SumColumn;
import io.cubeline.core.segment.ShardId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardScanTest {
  private static final ShardId SHARD = new ShardId(1, 0);
  private static final KeyLayout LAYOUT = KeyLayout.forIds(1 << 20);
  private static final List<Slot> SLOTS = List.of(Slot.ROWS);

  @Test
  void aScanThatLosesItsBlocksGoesOnWithoutMissingOrRepeatingARow() throws IOException {
    int[] ids = IntStream.range(0, 5000).map(i -> 3 * i).toArray();
    NavigableMap<byte[], EncodedBlock> blocks = new TreeMap<>(Arrays::compareUnsigned);
    BlockCodec codec = new BlockCodec(SLOTS);
    BlockCutter cutter =
        new BlockCutter(codec, 100, block -> blocks.put(SHARD.rowKey(block.keys().to()), block));
    cutter.add(
        new RowBlock(
            LAYOUT.pack(List.of(ids), ids.length),
            List.of(SumColumn.of(Arrays.stream(ids).asLongStream().toArray()))));
    cutter.flush();

    Random random = new Random(1);
    int failures = 0;
    for (int round = 0; round < 50; round++) {
      int[] ends = random.ints(0, 16_000).distinct().limit(2 + 2L * round).sorted().toArray();
      List<KeyRange> ranges = new ArrayList<>();
      BitSet wanted = new BitSet();
      for (int i = 0; i < ends.length; i += 2) {
        ranges.add(LAYOUT.range(new int[] {ends[i]}, new int[] {ends[i + 1]}));
        wanted.set(ends[i], ends[i + 1] + 1);
      }
      List<Integer> found = new ArrayList<>();
      ShardScan scan =
          new ShardScan(
              SHARD,
              codec,
              ranges,
              SLOTS,
              (rows, bytes) -> found.addAll(Ints.asList(LAYOUT.ids(rows.keys(), 0))));
      Blocks unreliable =
          rowKey -> {
            if (random.nextInt(4) == 0) {
              throw new NotServedException("table");
            }
            var entry = blocks.ceilingEntry(rowKey);
            return entry == null
                ? null
                : new Blocks.Block(entry.getKey(), entry.getValue().cells()::get);
          };
      while (!ends(scan, unreliable)) {
        failures++;
      }
      assertThat(found).isEqualTo(Arrays.stream(ids).filter(wanted::get).boxed().toList());
    }
    assertThat(failures).isGreaterThan(100);
  }

  private static boolean ends(ShardScan scan, Blocks blocks) throws IOException {
    try {
      scan.run(blocks);
      return true;
    } catch (NotServedException e) {
      return false;
    }
  }
}
