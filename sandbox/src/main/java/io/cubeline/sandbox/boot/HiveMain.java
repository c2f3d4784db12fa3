package io.cubeline.sandbox.boot;

import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Runs the Hive metastore and HiveServer2 in one JVM. */
public final class HiveMain {
  /** Proves that statements run. It also has the metastore make its tables, with no rival. */
  private static final List<String> TRIAL =
      List.of(
          "DROP DATABASE IF EXISTS sandbox_trial CASCADE",
          "CREATE DATABASE sandbox_trial",
          "CREATE EXTERNAL TABLE sandbox_trial.t (n int) PARTITIONED BY (p int) STORED AS PARQUET"
              + " TBLPROPERTIES ('external.table.purge' = 'true')",
          "INSERT INTO sandbox_trial.t PARTITION (p = 1) VALUES (1)",
          "DROP DATABASE sandbox_trial CASCADE");

  private HiveMain() {}

  /** The arguments are the metastore's port and HiveServer2's JDBC address. */
  public static void main(String[] args) {
    Startup.run(
        () -> {
          Startup.startMain("org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", args[0]);
          Startup.await(
              "the metastore",
              () ->
                  new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])).close());
          Startup.startMain("org.apache.hive.service.server.HiveServer2");
          Startup.await("HiveServer2", () -> connect(args[1]).close());
          try (Connection hive = connect(args[1]);
              Statement statement = hive.createStatement()) {
            for (String sql : TRIAL) {
              statement.execute(sql);
            }
          }
        });
  }

  private static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection(url, System.getProperty("user.name"), "");
  }
}
