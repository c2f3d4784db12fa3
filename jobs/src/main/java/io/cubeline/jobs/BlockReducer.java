package io.cubeline.jobs;

import io.cubeline.core.bytes.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** A reducer that pulls what the {@link Shuffle} brought, and writes files of its own. */
public abstract class BlockReducer
    extends Reducer<BytesWritable, BytesWritable, NullWritable, NullWritable> {

  /**
   * One emitted record.
   *
   * @param value valid until the next record is read
   */
  public record Shuffled(ByteBuffer key, ByteSource value) {}

  protected abstract void reduceAll(Task task, Input<Shuffled> input)
      throws IOException, InterruptedException;

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    Input<Shuffled> input =
        () -> {
          if (!context.nextKeyValue()) {
            return null;
          }
          ByteBuffer key = ByteBuffer.wrap(context.getCurrentKey().copyBytes());
          return new Shuffled(
              key.position(Shuffle.REDUCER_BYTES),
              new ByteSource(context.getCurrentValue().getBytes()));
        };
    Task.run(context, task -> reduceAll(task, input));
  }
}
