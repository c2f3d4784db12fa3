package io.cubeline.sandbox.cluster;

import io.cubeline.sandbox.service.BootJar;
import io.cubeline.sandbox.service.Libraries;
import io.cubeline.sandbox.service.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The cluster's JVMs, in the order in which they start. */
public enum Server {
  /** Both file systems, and YARN. */
  HADOOP(
      "Hadoop",
      "HadoopMain",
      "hdfs.rpc hdfs.web hdfs.datanode hdfs.datanode-rpc hdfs.datanode-web"
          + " hbase-hdfs.rpc hbase-hdfs.web hbase-hdfs.datanode hbase-hdfs.datanode-rpc"
          + " hbase-hdfs.datanode-web"
          + " yarn.rpc yarn.scheduler yarn.tracker yarn.admin yarn.web yarn.node yarn.localizer"
          + " yarn.node-web yarn.shuffle yarn.history yarn.history-admin yarn.history-web"),
  /** The metastore and HiveServer2. */
  HIVE("Hive", "HiveMain", "metastore.thrift hiveserver2.thrift"),
  /** ZooKeeper, the master and a region server. */
  HBASE("HBase", "HBaseMain", "hbase.zookeeper hbase.master hbase.region-server");

  private final String title;
  private final String main;
  private final String ports;

  Server(String title, String main, String ports) {
    this.title = title;
    this.main = main;
    this.ports = ports;
  }

  String title() {
    return title;
  }

  /** Its name in the names of files. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  String mainClass() {
    return BootJar.className(main);
  }

  List<String> ports() {
    return List.of(ports.split(" "));
  }

  Libraries libraries() throws IOException {
    return new Libraries(
        title,
        Settings.resource(Server.class, id() + ".jars")
            + Settings.resource(Server.class, "common.jars"));
  }
}
