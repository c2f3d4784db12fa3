package io.cubeline.jobs;

import io.cubeline.core.storage.JsonFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** A job that succeeded, and what its tasks reported. */
public final class FinishedJob {
  private final JsonFiles files;
  private final Path output;
  private final JobPlan plan;

  FinishedJob(JsonFiles files, Path output, JobPlan plan) {
    this.files = files;
    this.output = output;
    this.plan = plan;
  }

  /** Every mapper's report. A missing one is an error. */
  public <T> List<T> mapperReports(Class<T> type) throws IOException {
    return reports(true, plan.splits().size(), type);
  }

  /** Every reducer's report, in the reducers' order. A missing one is an error. */
  public <T> List<T> reducerReports(Class<T> type) throws IOException {
    return reports(false, plan.reducers(), type);
  }

  private <T> List<T> reports(boolean map, int tasks, Class<T> type) throws IOException {
    List<T> reports = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      reports.add(
          files.read(new Path(output, JobFolder.reportName(JobFolder.taskName(map, task))), type));
    }
    return reports;
  }
}
