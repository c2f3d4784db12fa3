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

  <artifactId>cubeline-examples</artifactId>
  <description>Example projects, and the generators of their data.</description>

  <dependencies>
    <dependency>
      <groupId>io.cubeline</groupId>
      <artifactId>cubeline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.cubeline</groupId>
      <artifactId>cubeline-sources</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <!-- The projects lie beside this file, where people look for them. -->
      <resource>
        <directory>${project.basedir}</directory>
        <targetPath>io/cubeline/examples</targetPath>
        <includes>
          <include>*/cubeline.yaml</include>
          <include>*/cubes/*.yaml</include>
          <include>*/README.md</include>
          <include>*/queries.sql</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
