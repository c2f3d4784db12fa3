package io.cubeline.jobs;

import io.cubeline.core.bytes.ByteSink;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/**
 * Carries encoded blocks to the reducer that the mapper names, which gets them in the unsigned
 * order of their keys. A record holds thousands of rows, so Hadoop's cost per record vanishes.
 */
public final class Shuffle {
  static final int REDUCER_BYTES = Integer.BYTES;

  private final TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> context;

  Shuffle(TaskInputOutputContext<?, ?, BytesWritable, BytesWritable> context) {
    this.context = context;
  }

  public void emit(int reducer, byte[] key, ByteSink value) throws IOException {
    byte[] addressed =
        ByteBuffer.allocate(REDUCER_BYTES + key.length).putInt(reducer).put(key).array();
    try {
      context.write(new BytesWritable(addressed), new BytesWritable(value.array(), value.size()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The task was stopped");
    }
  }

  /** Reads the reducer's number off the front of the key. */
  public static final class ByAddress extends Partitioner<BytesWritable, BytesWritable> {
    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int reducers) {
      return ByteBuffer.wrap(key.getBytes()).getInt();
    }
  }
}
