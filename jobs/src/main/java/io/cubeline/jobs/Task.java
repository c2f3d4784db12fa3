package io.cubeline.jobs;

import com.google.common.base.Throwables;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** What a mapper or a reducer can know and leave behind. */
public final class Task {
  private final TaskInputOutputContext<?, ?, ?, ?> context;
  private final JobFolder job;
  private final Tuning tuning;
  private final Path draftFolder;

  interface Work {
    void run(Task task) throws IOException, InterruptedException;
  }

  private Task(TaskInputOutputContext<?, ?, ?, ?> context, JobFolder job)
      throws IOException, InterruptedException {
    this.context = context;
    this.job = job;
    this.tuning = job.files().read(job.setup(), JobFolder.Setup.class).tuning();
    this.draftFolder = FileOutputFormat.getWorkOutputPath(context);
  }

  /** Runs a task's work, and leaves word of a failure for the driver. */
  static void run(TaskInputOutputContext<?, ?, ?, ?> context, Work work)
      throws IOException, InterruptedException {
    JobFolder job = JobFolder.of(context.getConfiguration());
    try {
      work.run(new Task(context, job));
    } catch (IOException | RuntimeException | Error e) {
      try {
        job.files().createIfAbsent(job.failure(), describe(e));
      } catch (IOException unreported) {
        e.addSuppressed(unreported);
      }
      throw e;
    }
  }

  private static JobFolder.Failure describe(Throwable failure) {
    if (failure instanceof CubelineException explained) {
      return new JobFolder.Failure(explained.code(), explained.getMessage());
    }
    Throwable root = Throwables.getRootCause(failure);
    String cure =
        root instanceof OutOfMemoryError
            ? ". Give it more heap, as with CUBELINE_OPTS=-Xmx4g."
            : "";
    return new JobFolder.Failure(ErrorCode.JOB_FAILED, "A task failed: " + root + cure);
  }

  public Warehouse warehouse() {
    return job.warehouse();
  }

  public Tuning tuning() {
    return tuning;
  }

  public <T> T spec(Class<T> type) throws IOException {
    return job.files().read(job.spec(), type);
  }

  /** Its number among the job's mappers, or among its reducers. A retry has the same. */
  public int number() {
    return context.getTaskAttemptID().getTaskID().getId();
  }

  public int reducers() {
    return context.getNumReduceTasks();
  }

  /** A name that no other task of the job has. */
  public String name() {
    TaskID id = context.getTaskAttemptID().getTaskID();
    return JobFolder.taskName(id.getTaskType() == TaskType.MAP, id.getId());
  }

  /** Where this attempt writes. Its files move to the job's output only if it is the one to win. */
  public Path draftFolder() {
    return draftFolder;
  }

  /** A finished file of the draft folder, under the path that it will have in the job's output. */
  public StoredFile output(Path draft) throws IOException {
    StoredFile written = StoredFile.of(warehouse(), draft);
    String inside = written.path().substring(warehouse().relativize(draftFolder).length());
    return new StoredFile(
        warehouse().relativize(FileOutputFormat.getOutputPath(context)) + inside, written.bytes());
  }

  /** Leaves this task's one result for the driver. */
  public void report(Object result) throws IOException {
    job.files().createIfAbsent(new Path(draftFolder, JobFolder.reportName(name())), result);
  }

  /** Tells Hadoop that the task is alive, during long work that reads and emits no record. */
  public void keepAlive() {
    context.progress();
  }
}
