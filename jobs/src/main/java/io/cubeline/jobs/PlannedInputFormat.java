package io.cubeline.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cubeline.core.storage.Json;
import io.cubeline.core.storage.Warehouse;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.jspecify.annotations.Nullable;

/**
 * An input whose splits the driver has planned from manifests, rather than found by listing.
 *
 * @param <S> the record that describes a split
 * @param <V> what the mapper gets
 */
public abstract class PlannedInputFormat<S, V> extends InputFormat<NullWritable, V> {
  /** An open split. */
  public interface Reader<V> extends Input<V>, Closeable {
    /** From 0 to 1. */
    double progress();
  }

  protected abstract Class<S> splitType();

  protected abstract Reader<V> open(Warehouse warehouse, S split) throws IOException;

  /** What a split reads outside the warehouse. On a secure cluster the job gets tokens for it. */
  protected List<Path> readsElsewhere(S split) {
    return List.of();
  }

  @Override
  public final List<InputSplit> getSplits(JobContext context) throws IOException {
    JobFolder job = JobFolder.of(context.getConfiguration());
    List<String> splits = job.files().read(job.splits(), JobFolder.Splits.class).splits();
    Set<Path> elsewhere = new HashSet<>();
    for (String split : splits) {
      elsewhere.addAll(readsElsewhere(Json.read(split.getBytes(UTF_8), splitType())));
    }
    TokenCache.obtainTokensForNamenodes(
        context.getCredentials(), elsewhere.toArray(Path[]::new), context.getConfiguration());
    return splits.stream().<InputSplit>map(JsonSplit::new).toList();
  }

  @Override
  public final RecordReader<NullWritable, V> createRecordReader(
      InputSplit split, TaskAttemptContext context) throws IOException {
    Warehouse warehouse = JobFolder.of(context.getConfiguration()).warehouse();
    byte[] json = ((JsonSplit) split).json.getBytes(UTF_8);
    return new Records<>(open(warehouse, Json.read(json, splitType())));
  }

  /** A split's record, as Hadoop carries it to the mapper. */
  public static final class JsonSplit extends InputSplit implements Writable {
    private String json;

    public JsonSplit() {
      this("");
    }

    JsonSplit(String json) {
      this.json = json;
    }

    // The driver has balanced the splits, and equal lengths keep them in its order.
    @Override
    public long getLength() {
      return 1;
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
      Text.writeString(out, json);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      json = Text.readString(in);
    }
  }

  private static final class Records<V> extends RecordReader<NullWritable, V> {
    private final Reader<V> reader;
    private @Nullable V current;

    Records(Reader<V> reader) {
      this.reader = reader;
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() throws IOException, InterruptedException {
      current = reader.next();
      return current != null;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public V getCurrentValue() {
      return requireNonNull(current);
    }

    @Override
    public float getProgress() {
      return (float) reader.progress();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
