package io.cubeline.dictionary.segment;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.dictionary.DictionaryWriter;
import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.jobs.Task;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/** A dictionary shard that a reducer is writing. */
final class ShardFile implements Closeable {
  private final Task task;
  private final Path path;
  private final FSDataOutputStream out;
  private final DictionaryWriter writer;

  ShardFile(Task task, int dimension, int range) throws IOException {
    this.task = task;
    this.path = new Path(task.draftFolder(), "dimension-" + dimension + "-" + range + ".dict");
    this.out = task.warehouse().fileSystem().create(path, false);
    this.writer = new DictionaryWriter(out);
  }

  /** See {@link DictionaryWriter#add}. */
  void add(ByteStrings values, int index) throws IOException {
    writer.add(values, index);
  }

  StoredDictionary.Shard finish() throws IOException {
    long values = writer.finish();
    out.hsync();
    out.close();
    return new StoredDictionary.Shard(task.output(path), values);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
