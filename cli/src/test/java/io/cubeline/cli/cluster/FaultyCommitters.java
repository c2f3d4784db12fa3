package io.cubeline.cli.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;

/** Puts a fault into tasks at their very end, when they have written all their files. */
public final class FaultyCommitters extends PathOutputCommitterFactory {
  private static final String FAULT = "test.fault";

  enum Fault {
    FAIL_ONCE,
    HANG
  }

  /** The Hadoop properties, as YAML, that bring the fault into a job. */
  static String properties(Fault fault, Path folder) throws IOException {
    Path jar = folder.resolve("faults.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : FaultyCommitters.class.getNestMembers()) {
        String file = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(file));
        try (InputStream in = type.getResourceAsStream("/" + file)) {
          in.transferTo(out);
        }
      }
    }
    return "{tmpjars: '%s', mapreduce.job.ubertask.enable: false, %s: %s, %s: %s}"
        .formatted(
            jar.toUri(), COMMITTER_FACTORY_CLASS, FaultyCommitters.class.getName(), FAULT, fault);
  }

  @Override
  public PathOutputCommitter createOutputCommitter(
      org.apache.hadoop.fs.Path output, TaskAttemptContext context) throws IOException {
    return new FileOutputCommitter(output, context) {
      @Override
      public boolean needsTaskCommit(TaskAttemptContext task) throws IOException {
        if (task.getConfiguration().getEnum(FAULT, Fault.FAIL_ONCE) == Fault.HANG) {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMinutes(5));
        }
        if (task.getTaskAttemptID().getId() == 0) {
          org.apache.hadoop.fs.Path witness =
              new org.apache.hadoop.fs.Path(
                  task.getConfiguration().get("cubeline.warehouse"),
                  "failed/" + task.getTaskAttemptID().getTaskType());
          witness.getFileSystem(task.getConfiguration()).mkdirs(witness);
          throw new IOException("The first attempt fails");
        }
        return super.needsTaskCommit(task);
      }
    };
  }
}
