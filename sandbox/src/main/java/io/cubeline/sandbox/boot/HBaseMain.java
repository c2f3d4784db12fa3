package io.cubeline.sandbox.boot;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** Runs HBase's standalone mode, which has ZooKeeper, the master and a region server in one JVM. */
public final class HBaseMain {
  private HBaseMain() {}

  public static void main(String[] args) {
    Startup.run(
        () -> {
          Configuration conf = HBaseConfiguration.create();
          Startup.startMain("org.apache.hadoop.hbase.master.HMaster", "start");
          int master = conf.getInt("hbase.master.port", 0);
          Startup.await(
              "HBase's master", () -> new Socket(InetAddress.getLoopbackAddress(), master).close());
          Startup.await("HBase's tables", () -> checkTables(conf));
        });
  }

  private static void checkTables(Configuration conf) throws IOException {
    try (Connection hbase = ConnectionFactory.createConnection(conf);
        Admin admin = hbase.getAdmin()) {
      admin.listNamespaceDescriptors();
      if (!admin.getClusterMetrics().getRegionStatesInTransition().isEmpty()) {
        throw new IOException("Regions are being opened");
      }
    }
  }
}
