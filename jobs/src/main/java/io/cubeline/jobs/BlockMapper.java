package io.cubeline.jobs;

import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** A mapper that pulls its records, so that its state can live in local variables. */
public abstract class BlockMapper<V> extends Mapper<NullWritable, V, BytesWritable, BytesWritable> {
  protected abstract void mapAll(Task task, Input<V> input, Shuffle shuffle)
      throws IOException, InterruptedException;

  @Override
  public final void run(Context context) throws IOException, InterruptedException {
    Input<V> input = () -> context.nextKeyValue() ? context.getCurrentValue() : null;
    Task.run(context, task -> mapAll(task, input, new Shuffle(context)));
  }
}
