<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cubeline</groupId>
    <artifactId>cubeline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cubeline-hbase-bulkload</artifactId>
  <description>Writes and scans a segment's HFiles.</description>

  <dependencies>
    <dependency>
      <groupId>io.cubeline</groupId>
      <artifactId>cubeline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
    </dependency>
  </dependencies>
</project>
