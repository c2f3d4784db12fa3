package io.cubeline.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.ShardId;
import io.cubeline.core.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SegmentTablesTest {
  @Test
  void aRegionTakesFilesUntilItIsFullAndASmallDayHasOne() {
    List<Region> files = new ArrayList<>();
    for (long bytes : new long[] {40, 60, 10, 250, 30, 30}) {
      ShardId shard = new ShardId(files.size(), 0);
      files.add(new Region(shard, shard, new StoredFile("m/file", bytes), null));
    }

    assertThat(SegmentTables.splits(files, 100)).map(ShardId::cuboid).containsExactly(2L, 3L, 4L);
    assertThat(SegmentTables.splits(files, 420)).isEmpty();
    assertThat(SegmentTables.splits(files, 1)).hasSize(5);
  }
}
