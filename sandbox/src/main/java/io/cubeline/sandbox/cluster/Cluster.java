package io.cubeline.sandbox.cluster;

import java.net.URI;
import java.nio.file.Path;

/**
 * What a client needs to use the sandbox's cluster.
 *
 * @param hadoopConf the site files of YARN and of the first file system
 * @param hiveConf holds hive-site.xml
 * @param hiveServer HiveServer2's JDBC address
 * @param hbaseConf hbase-site.xml, and the site files of HBase's own file system
 * @param javaHome the JDK for tasks
 */
public record Cluster(
    Path hadoopConf,
    URI fileSystem,
    Path hiveConf,
    URI metastore,
    String hiveServer,
    Path hbaseConf,
    URI hbaseFileSystem,
    Path javaHome) {}
