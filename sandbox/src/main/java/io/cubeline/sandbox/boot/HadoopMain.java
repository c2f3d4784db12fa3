package io.cubeline.sandbox.boot;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;

/** Runs both file systems, YARN and MapReduce's history server in one JVM. */
public final class HadoopMain {
  private static final List<String> YARN =
      List.of(
          "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager",
          "org.apache.hadoop.yarn.server.nodemanager.NodeManager",
          "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer");

  private HadoopMain() {}

  /** The site files of the first file system are on the class path, and the second's in args[0]. */
  public static void main(String[] args) {
    Startup.run(
        () -> {
          DefaultMetricsSystem.setMiniClusterMode(true); // Lets servers of one kind share a JVM.
          Configuration second = new HdfsConfiguration();
          second.addResource(new Path(args[0], "core-site.xml"));
          second.addResource(new Path(args[0], "hdfs-site.xml"));
          startHdfs(new HdfsConfiguration());
          startHdfs(second);
          for (String name : YARN) {
            Service server =
                Class.forName(name).asSubclass(Service.class).getConstructor().newInstance();
            server.init(yarnConfiguration());
            server.start();
          }
        });
  }

  private static void startHdfs(Configuration conf) throws IOException, InterruptedException {
    String names = URI.create(conf.get("dfs.namenode.name.dir")).getPath();
    if (!new File(names, "current").exists()) {
      NameNode.format(new Configuration(conf));
    }
    NameNode nameNode = NameNode.createNameNode(new String[0], new Configuration(conf));
    DataNode dataNode = DataNode.createDataNode(new String[0], new Configuration(conf));
    Startup.await(
        "HDFS",
        () -> {
          if (nameNode.isInSafeMode() || !dataNode.isDatanodeFullyStarted()) {
            throw new IOException(conf.get("fs.defaultFS") + " has no DataNode yet");
          }
        });
  }

  private static Configuration yarnConfiguration() {
    Configuration conf = new Configuration();
    List.of("yarn-default.xml", "yarn-site.xml", "mapred-default.xml", "mapred-site.xml")
        .forEach(conf::addResource);
    return conf;
  }
}
