package io.cubeline.hbase.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class NameServicesTest {
  @Test
  void aJobLearnsOneNameServiceAndKeepsItsOwn() {
    Configuration hbase = cluster("serving", "h1:8020", "h2:8020");
    hbase.set("dfs.blocksize", "1m");
    Configuration job = cluster("lake", "l1:8020", "l2:8020");

    NameServices.share(URI.create("hdfs://serving"), hbase, job);

    assertThat(job.get("dfs.nameservices")).isEqualTo("lake,serving");
    assertThat(job.get("dfs.ha.namenodes.serving")).isEqualTo("a,b");
    assertThat(job.get("dfs.namenode.rpc-address.serving.b")).isEqualTo("h2:8020");
    assertThat(job.get("dfs.namenode.rpc-address.lake.a")).isEqualTo("l1:8020");
    assertThat(job.get("dfs.blocksize")).isNull();
  }

  @Test
  void oneNameForTwoClustersIsRefused() {
    URI both = URI.create("hdfs://nameservice1");
    Configuration job = cluster("nameservice1", "l1:8020", "l2:8020");

    NameServices.share(both, cluster("nameservice1", "l2:8020", "l1:8020"), job);
    assertThatThrownBy(
            () -> NameServices.share(both, cluster("nameservice1", "h1:8020", "h2:8020"), job))
        .hasMessageContaining("host and port of HBase's active NameNode");
  }

  @Test
  void aNameNodeIsOfItsNameServicesFileSystem() {
    Configuration hbase = cluster("serving", "h1:8020", "h2:8020");
    URI serving = URI.create("hdfs://serving");

    assertThat(NameServices.same(URI.create("hdfs://h2:8020"), serving, hbase)).isTrue();
    assertThat(NameServices.same(URI.create("hdfs://l1:8020"), serving, hbase)).isFalse();
  }

  private static Configuration cluster(String name, String first, String second) {
    Configuration configuration = new Configuration(false);
    configuration.set("dfs.nameservices", name);
    configuration.set("dfs.ha.namenodes." + name, "a,b");
    configuration.set("dfs.namenode.rpc-address." + name + ".a", first);
    configuration.set("dfs.namenode.rpc-address." + name + ".b", second);
    return configuration;
  }
}
