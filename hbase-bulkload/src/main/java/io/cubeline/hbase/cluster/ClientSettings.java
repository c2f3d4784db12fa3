package io.cubeline.hbase.cluster;

import io.cubeline.core.cluster.HBaseSettings;
import io.cubeline.core.cluster.SiteFiles;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;

/** The configuration of a client of HBase and of its file system. */
final class ClientSettings {
  /**
   * The clients' own defaults wait for ten minutes and more. A scheduler retries a step and a query
   * has the warehouse, so both are better off hearing of an outage at once.
   */
  private static final Map<String, String> IMPATIENCE =
      Map.ofEntries(
          Map.entry("hbase.client.retries.number", "4"),
          Map.entry("hbase.client.pause", "100"),
          Map.entry("hbase.rpc.timeout", "20000"),
          Map.entry("hbase.client.scanner.timeout.period", "20000"),
          Map.entry("hbase.client.meta.operation.timeout", "20000"),
          Map.entry("hbase.client.operation.timeout", "40000"),
          Map.entry("zookeeper.session.timeout", "15000"),
          Map.entry("zookeeper.recovery.retry", "2"),
          Map.entry("zookeeper.recovery.retry.intervalmill", "100"),
          Map.entry("ipc.client.connect.max.retries", "2"),
          Map.entry("ipc.client.connect.max.retries.on.timeouts", "0"),
          Map.entry("ipc.client.rpc-timeout.ms", "20000"),
          Map.entry("dfs.client.failover.max.attempts", "4"));

  private ClientSettings() {}

  /** Lowest first: the build cluster's settings, HBase's site files, ours, and the target's. */
  static Configuration of(Configuration buildCluster, HBaseSettings settings) {
    Configuration client = new Configuration(buildCluster);
    HBaseConfiguration.addHbaseResources(client);
    if (settings.conf() != null) {
      Configuration site = new Configuration(false);
      SiteFiles.add(
          site, "hbase.conf", settings.conf(), "core-site.xml", "hdfs-site.xml", "hbase-site.xml");
      site.forEach(property -> client.set(property.getKey(), property.getValue()));
    }
    IMPATIENCE.forEach(client::set);
    // A copy compares the two file systems' checksums, so both must be asked for the same kind.
    String checksums = HdfsClientConfigKeys.DFS_CHECKSUM_COMBINE_MODE_KEY;
    client.set(
        checksums,
        buildCluster.get(checksums, HdfsClientConfigKeys.DFS_CHECKSUM_COMBINE_MODE_DEFAULT));
    settings.properties().forEach(client::set);
    return client;
  }
}
