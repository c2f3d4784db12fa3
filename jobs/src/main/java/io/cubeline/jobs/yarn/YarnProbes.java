package io.cubeline.jobs.yarn;

import io.cubeline.core.cluster.Probe;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** What {@code validate} asks the ResourceManager. */
public final class YarnProbes {
  private static final int WAIT_MILLIS = 5000;

  private YarnProbes() {}

  /**
   * Finds whether there are nodes, and whether a task fits on one.
   *
   * @param settings from {@link Containers}
   */
  public static Probe resourceManager(Configuration settings) {
    return new Probe("yarn", () -> ask(settings));
  }

  private static String ask(Configuration settings) throws IOException {
    Configuration impatient = new Configuration(settings);
    impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, WAIT_MILLIS);
    try (YarnClient client = Yarn.connect(impatient)) {
      int nodes = client.getNodeReports(NodeState.RUNNING).size();
      if (nodes == 0) {
        throw new CubelineException(
            ErrorCode.UNAVAILABLE,
            "YARN has no running node. Try again once its NodeManagers are up.");
      }
      long largest =
          client
              .createApplication()
              .getNewApplicationResponse()
              .getMaximumResourceCapability()
              .getMemorySize();
      long wanted =
          Math.max(
              settings.getLong(MRJobConfig.MAP_MEMORY_MB, 0),
              settings.getLong(MRJobConfig.REDUCE_MEMORY_MB, 0));
      if (wanted > largest) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            "A task asks for "
                + wanted
                + " MB, and YARN's largest container has "
                + largest
                + " MB. Lower the target's 'hadoop.task_memory'.");
      }
      return nodes + (nodes == 1 ? " node" : " nodes") + ", containers of up to " + largest + " MB";
    } catch (YarnException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
