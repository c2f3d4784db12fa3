package io.cubeline.steps.cuboid;

import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.block.BlockCutter;
import io.cubeline.core.block.RowBlock;
import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.segment.ShardId;
import io.cubeline.jobs.Shuffle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sends one cuboid's sorted rows into the shuffle, as a run of blocks for each of its shards. */
final class RunEmitter {
  private final List<BlockCutter> shards = new ArrayList<>();

  RunEmitter(Round round, long cuboid, Shuffle shuffle) {
    BlockCodec codec = new BlockCodec(round.shape().slots());
    ByteSink value = new ByteSink(1024);
    for (int reducer : round.reducersOf(cuboid)) {
      ShardId shard = new ShardId(cuboid, shards.size());
      shards.add(
          new BlockCutter(
              codec,
              round.shuffleBlockBytes(),
              block -> {
                value.clear();
                block.write(value);
                shuffle.emit(reducer, shard.rowKey(block.keys().from()), value);
              }));
    }
  }

  /** Adds distinct, sorted rows whose keys are above all others of the current run. */
  void add(RowBlock rows) throws IOException {
    if (shards.size() == 1) {
      shards.get(0).add(rows);
      return;
    }
    int[] shardOfRow = rows.keys().buckets(shards.size());
    int[] counts = new int[shards.size()];
    for (int shard : shardOfRow) {
      counts[shard]++;
    }
    int[][] rowsOfShard = new int[shards.size()][];
    Arrays.setAll(rowsOfShard, shard -> new int[counts[shard]]);
    for (int row = shardOfRow.length - 1; row >= 0; row--) {
      rowsOfShard[shardOfRow[row]][--counts[shardOfRow[row]]] = row;
    }
    for (int shard = 0; shard < shards.size(); shard++) {
      shards.get(shard).add(rows.select(rowsOfShard[shard]));
    }
  }

  /** Rows that follow begin a new run, and may have any keys. */
  void endRun() throws IOException {
    for (BlockCutter shard : shards) {
      shard.flush();
    }
  }
}
