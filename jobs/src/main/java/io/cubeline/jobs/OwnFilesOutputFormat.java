package io.cubeline.jobs;

import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Commits the files that tasks write in their {@link Task#draftFolder()}, and takes no records. */
public final class OwnFilesOutputFormat extends FileOutputFormat<Object, Object> {
  @Override
  public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context) {
    return new RecordWriter<>() {
      @Override
      public void write(Object key, Object value) {
        throw new UnsupportedOperationException("tasks write files of their own");
      }

      @Override
      public void close(TaskAttemptContext unused) {}
    };
  }
}
