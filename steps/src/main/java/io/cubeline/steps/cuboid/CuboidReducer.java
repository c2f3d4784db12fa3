package io.cubeline.steps.cuboid;

import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.block.EncodedBlock;
import io.cubeline.core.segment.ShardId;
import io.cubeline.jobs.BlockReducer;
import io.cubeline.jobs.Input;
import io.cubeline.jobs.Task;
import io.cubeline.jobs.Tuning;
import java.io.IOException;

/** The reducer of every round: it merges each of its shards, in store order, into one file. */
public final class CuboidReducer extends BlockReducer {
  /** The rows merged at a time: few enough to stay in the processor's cache. */
  private static final long BATCH_BYTES = 2 << 20;

  /** What a round's spec has in common, whatever else its mappers need. */
  record Spec(Round round) {}

  @Override
  protected void reduceAll(Task task, Input<Shuffled> input)
      throws IOException, InterruptedException {
    BlockCodec codec = new BlockCodec(task.spec(Spec.class).round.shape().slots());
    Tuning tuning = task.tuning();
    long batchBytes = Math.min(BATCH_BYTES, tuning.bufferBytes());
    try (CuboidFileWriter file = new CuboidFileWriter(task)) {
      Shuffled record = input.next();
      while (record != null) {
        ShardId shard = ShardId.ofRowKey(record.key());
        ShardMerger merger =
            new ShardMerger(
                codec, tuning.blockBytes(), batchBytes, block -> file.append(shard, block));
        for (;
            record != null && ShardId.ofRowKey(record.key()).equals(shard);
            record = input.next()) {
          merger.add(EncodedBlock.read(record.value()));
        }
        merger.finish();
      }
      task.report(new Round.Written(file.finish()));
    }
  }
}
