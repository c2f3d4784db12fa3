package io.cubeline.core.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that holds the warehouse and runs the jobs.
 *
 * @param conf the folder of its site files
 * @param properties set over the site files
 * @param javaHome a JDK on the nodes, if their own is too old
 * @param taskMegabytes the size of a task's container
 * @param tasks how many tasks a job may count on running at once
 */
public record HadoopSettings(
    @Nullable Path conf,
    Map<String, String> properties,
    @Nullable String queue,
    @Nullable String javaHome,
    int taskMegabytes,
    int tasks) {
  public static final int DEFAULT_TASK_MEGABYTES = 2048;
  public static final int DEFAULT_TASKS = 100;

  /** No cluster: jobs run in the command's own process. */
  public static final HadoopSettings IN_PROCESS =
      new HadoopSettings(null, Map.of(), null, null, DEFAULT_TASK_MEGABYTES, DEFAULT_TASKS);

  public HadoopSettings {
    checkArgument(taskMegabytes > 0 && tasks > 0);
    properties = Map.copyOf(properties);
  }
}
