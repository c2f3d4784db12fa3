package io.cubeline.sources.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.Secret;
import io.cubeline.core.error.CubelineException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServersDownTest {
  /** It holds a port on which nothing listens. */
  private final Socket silent = new Socket();

  @BeforeEach
  void takePort() throws IOException {
    silent.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  @AfterEach
  void freePort() throws IOException {
    silent.close();
  }

  @Test
  void hiveServerIsNotNowAndItsAddressStaysSecret() {
    try (HiveSession session =
        new HiveSession(settings("jdbc:hive2://" + address() + "/;password=hunter2"))) {
      CubelineException down =
          assertThrows(CubelineException.class, () -> session.execute("SELECT 1"));

      assertThat(down.code().exitStatus()).isEqualTo(75);
      assertThat(Throwables.getStackTraceAsString(down))
          .contains("Connection refused")
          .doesNotContain("hunter2", "jdbc:");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"jdbc:hive2://", "jdbc:hive2:///db;password=hunter2", "jdbc:mysql://hunter2"})
  void anAddressWithoutAServerIsWrong(String url) {
    try (HiveSession session = new HiveSession(settings(url))) {
      CubelineException wrong = assertThrows(CubelineException.class, session::version);

      assertThat(wrong.code().exitStatus()).isEqualTo(2);
      assertThat(wrong).hasMessageContaining("hive.url").hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void theMetastoreIsNotNow() {
    Configuration once = new Configuration();
    once.setInt("metastore.connect.retries", 1);
    once.set("metastore.client.connect.retry.delay", "0s");
    try (Metastore metastore = new Metastore(settings(""), once)) {
      CubelineException down = assertThrows(CubelineException.class, metastore::databases);

      assertThat(down.code().exitStatus()).isEqualTo(75);
      assertThat(down).hasMessageContaining("hive.metastore");
    }
  }

  private String address() {
    return "127.0.0.1:" + silent.getLocalPort();
  }

  private HiveSettings settings(String url) {
    return new HiveSettings(
        null,
        "thrift://" + address(),
        new Secret(url),
        null,
        null,
        "default",
        Map.of(),
        "default",
        true,
        Map.of());
  }
}
