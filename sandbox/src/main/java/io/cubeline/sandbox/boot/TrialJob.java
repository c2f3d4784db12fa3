package io.cubeline.sandbox.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs a job of one row on YARN, and has its container list the classes that it loads. */
public final class TrialJob {
  private TrialJob() {}

  /** The argument is the file for the list. */
  public static void main(String[] args)
      throws IOException, InterruptedException, ClassNotFoundException {
    Configuration conf = new Configuration();
    conf.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
    conf.set(
        MRJobConfig.MR_AM_COMMAND_OPTS,
        "-Xmx512m --add-opens=java.base/java.lang=ALL-UNNAMED -XX:DumpLoadedClassList=" + args[0]);
    FileSystem hdfs = FileSystem.get(conf);
    Path folder = new Path("/tmp/sandbox-trial");
    hdfs.delete(folder, true);
    try (FSDataOutputStream input = hdfs.create(new Path(folder, "in"))) {
      input.write("row\n".getBytes(UTF_8));
    }
    Job job = Job.getInstance(conf, "sandbox trial");
    FileInputFormat.addInputPath(job, new Path(folder, "in"));
    FileOutputFormat.setOutputPath(job, new Path(folder, "out"));
    if (!job.waitForCompletion(false)) {
      throw new IOException("The job failed: " + job.getStatus().getFailureInfo());
    }
    hdfs.delete(folder, true);
  }
}
