package io.cubeline.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.Json;
import io.cubeline.core.storage.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs one step's jobs wherever the warehouse's configuration says, and waits for them. */
public final class JobRunner {
  private static final long LOCAL_POLL_MILLIS = 5;
  private static final long CLUSTER_POLL_MILLIS = 500;

  private final Warehouse warehouse;
  private final Tuning tuning;
  private final Path workFolder;
  private final DoubleConsumer progress;
  private final List<String> jobIds = new ArrayList<>();

  /**
   * Makes a runner.
   *
   * @param workFolder in the warehouse, for what the driver hands to the tasks
   * @param progress hears how far the current job is, from 0 to 1
   */
  public JobRunner(Warehouse warehouse, Tuning tuning, Path workFolder, DoubleConsumer progress) {
    this.warehouse = warehouse;
    this.tuning = tuning;
    this.workFolder = workFolder;
    this.progress = progress;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public Tuning tuning() {
    return tuning;
  }

  /** Of the jobs submitted so far. */
  public List<String> jobIds() {
    return List.copyOf(jobIds);
  }

  /** Runs a job whose tasks' files end up in {@code output}, a new folder in the warehouse. */
  public FinishedJob run(JobPlan plan, Path output) throws IOException {
    JobFolder folder = new JobFolder(warehouse, new Path(workFolder, "job-" + jobIds.size()));
    List<String> splits = new ArrayList<>();
    for (Object split : plan.splits()) {
      splits.add(new String(Json.write(split), UTF_8));
    }
    folder.files().createIfAbsent(folder.spec(), plan.spec());
    folder.files().createIfAbsent(folder.setup(), new JobFolder.Setup(tuning, splits));

    run(
        plan.name(),
        settings -> {
          Job job = define(settings, plan, folder, output);
          job.submit();
          return job;
        });
    return new FinishedJob(folder.files(), output, plan);
  }

  /** Submits a job that another library defines, such as DistCp's. */
  @FunctionalInterface
  public interface Submission {
    /**
     * Returns the job, submitted.
     *
     * @param settings a copy for this job alone, with its queue, jars, JDK and memory
     */
    Job submit(Configuration settings)
        throws IOException, InterruptedException, ClassNotFoundException;
  }

  /** Runs a job to its end, and throws if it fails. */
  public void run(String name, Submission submission) throws IOException {
    JobFolder folder = new JobFolder(warehouse, new Path(workFolder, "job-" + jobIds.size()));
    Configuration settings = new Configuration(warehouse.configuration());
    settings.set(MRJobConfig.JOB_NAME, "cubeline " + name);
    boolean local =
        MRConfig.LOCAL_FRAMEWORK_NAME.equals(
            settings.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME));
    File scratch = Files.createTempDirectory("cubeline-job-").toFile();
    if (local) {
      shareThisProcess(settings, scratch);
    }
    try (Job job = submission.submit(settings)) {
      jobIds.add(job.getJobID().toString());
      await(job, folder, local ? LOCAL_POLL_MILLIS : CLUSTER_POLL_MILLIS);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(name + " was stopped");
    } finally {
      FileUtil.fullyDelete(scratch);
    }
  }

  private Job define(Configuration base, JobPlan plan, JobFolder folder, Path output)
      throws IOException {
    Job job = Job.getInstance(base);
    job.setInputFormatClass(plan.input());
    job.setMapperClass(plan.mapper());
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(BytesWritable.class);
    job.setNumReduceTasks(plan.reducers());
    if (plan.reducer() != null) {
      job.setPartitionerClass(Shuffle.ByAddress.class);
      job.setReducerClass(plan.reducer());
    }
    job.setOutputFormatClass(OwnFilesOutputFormat.class);
    FileOutputFormat.setOutputPath(job, output);

    Configuration settings = job.getConfiguration();
    folder.announceIn(settings);
    settings.setBoolean(Job.USED_GENERIC_PARSER, true);
    settings.setBoolean("mapreduce.fileoutputcommitter.marksuccessfuljobs", false);
    // Only the first algorithm keeps a failed attempt's files out of the output.
    settings.setInt("mapreduce.fileoutputcommitter.algorithm.version", 1);
    // Each mapper allocates its whole sort buffer, so a small job gets a small one.
    long sortBytes = Math.min(tuning.bufferBytes(), 2 * plan.shuffleBytes() / plan.splits().size());
    settings.setLong(MRJobConfig.IO_SORT_MB, (sortBytes >> 20) + 1);
    settings.setInt(MRJobConfig.IO_SORT_FACTOR, 64);
    return job;
  }

  /**
   * Hadoop's defaults run one task at a time, and let each think that the whole heap is its own.
   */
  private void shareThisProcess(Configuration settings, File scratch) {
    settings.setInt(LocalJobRunner.LOCAL_MAX_MAPS, tuning.slots());
    settings.setInt(LocalJobRunner.LOCAL_MAX_REDUCES, tuning.slots());
    settings.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, 3 * tuning.bufferBytes() + (1 << 20));
    settings.setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 1);
    settings.setInt(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 200);
    settings.set(MRConfig.LOCAL_DIR, new File(scratch, "local").getPath());
    settings.set("mapreduce.jobtracker.staging.root.dir", new File(scratch, "staging").getPath());
  }

  private void await(Job job, JobFolder folder, long pollMillis)
      throws IOException, InterruptedException {
    JobStatus status = job.getStatus();
    try {
      for (; !status.isJobComplete(); status = job.getStatus()) {
        progress.accept(
            job.getNumReduceTasks() == 0
                ? status.getMapProgress()
                : (2 * status.getMapProgress() + status.getReduceProgress()) / 3);
        Thread.sleep(pollMillis);
      }
    } catch (InterruptedException e) {
      job.killJob();
      throw e;
    }
    if (status.getState() != JobStatus.State.SUCCEEDED) {
      String ended = "The job " + job.getJobID() + " ended as " + status.getState() + ".";
      JobFolder.Failure failure =
          folder
              .files()
              .find(folder.failure(), JobFolder.Failure.class)
              .orElse(new JobFolder.Failure(ErrorCode.JOB_FAILED, ended));
      throw new CubelineException(failure.code(), failure.message());
    }
  }
}
