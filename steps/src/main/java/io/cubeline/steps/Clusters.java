package io.cubeline.steps;

import io.cubeline.core.cluster.HadoopSettings;
import io.cubeline.core.cluster.SiteFiles;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.LocalDisk;
import io.cubeline.core.storage.ParquetFile;
import io.cubeline.jobs.yarn.Yarn;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Makes the Hadoop configuration of a target. */
final class Clusters {
  /** Long enough for a ResourceManager to fail over. After that the scheduler's retry is better. */
  private static final Duration RESOURCE_MANAGER_WAIT = Duration.ofMinutes(1);

  private static final String CLOSE_RETRY = "dfs.client.block.write.locateFollowingBlock.";

  private Clusters() {}

  static Configuration configuration(Target target) {
    HadoopSettings hadoop = target.hadoop();
    if (hadoop.equals(HadoopSettings.IN_PROCESS)) {
      Configuration configuration = LocalDisk.configuration();
      configuration.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
      shortenCloses(configuration);
      return configuration;
    }
    Configuration configuration = LocalDisk.usedBy(new JobConf());
    if (hadoop.conf() != null) {
      SiteFiles.add(
          configuration,
          "hadoop.conf",
          hadoop.conf(),
          "core-site.xml",
          "hdfs-site.xml",
          "yarn-site.xml",
          "mapred-site.xml");
    }
    configuration.setLong(
        YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, RESOURCE_MANAGER_WAIT.toMillis());
    configuration.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 2000);
    shortenCloses(configuration);
    configuration.set(ParquetFile.CHECKSUM_MODE_KEY, ParquetFile.CHECKSUM_MODE);
    hadoop.properties().forEach(configuration::set);
    if (hadoop.queue() != null && !Yarn.isNamedBy(configuration)) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "The target '"
              + target.name()
              + "' has a queue, but its mapreduce.framework.name is not yarn, so jobs would run on"
              + " this machine. Put the cluster's mapred-site.xml in its 'hadoop.conf'.");
    }
    return configuration;
  }

  /**
   * Closing a small file often outruns its DataNode's report, and HDFS then sleeps for 400 ms.
   * These doubling pauses start shorter, and add up to more than its own.
   */
  private static void shortenCloses(Configuration configuration) {
    configuration.setInt(CLOSE_RETRY + "initial.delay.ms", 10);
    configuration.setInt(CLOSE_RETRY + "retries", 12);
  }
}
