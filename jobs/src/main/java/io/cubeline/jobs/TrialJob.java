package io.cubeline.jobs;

import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** A job of one task. It shows that the queue, the JDK, the jars and the tokens all work. */
public final class TrialJob {
  private TrialJob() {}

  /** What a task runs on. */
  public record Node(String java, String hadoop) {}

  /** Writes only into {@code output}, a new folder. */
  public static Node run(JobRunner jobs, Path output) throws IOException {
    JobPlan plan = new JobPlan("validate", "", NoInput.class, List.of(""), Look.class, null, 0, 0);
    return jobs.run(plan, output).mapperReports(Node.class).get(0);
  }

  /** Has no records. */
  public static final class NoInput extends PlannedInputFormat<String, String> {
    @Override
    protected Class<String> splitType() {
      return String.class;
    }

    @Override
    protected Reader<String> open(Warehouse warehouse, String split) {
      return new Reader<>() {
        @Override
        public @Nullable String next() {
          return null;
        }

        @Override
        public double progress() {
          return 1;
        }

        @Override
        public void close() {}
      };
    }
  }

  /** Reports its node. */
  public static final class Look extends BlockMapper<String> {
    @Override
    protected void mapAll(Task task, Input<String> input, Shuffle shuffle) throws IOException {
      task.report(new Node(System.getProperty("java.version"), VersionInfo.getVersion()));
    }
  }
}
