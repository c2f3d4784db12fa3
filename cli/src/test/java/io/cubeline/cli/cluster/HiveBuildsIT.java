package io.cubeline.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import io.cubeline.cli.CommandRun;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.Secret;
import io.cubeline.core.error.CubelineException;
import io.cubeline.sources.hive.HiveSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Commands on a target whose source is Hive. */
@ExtendWith(SandboxExtension.class)
class HiveBuildsIT {
  @TempDir private Path folder;
  private HiveProject hive;

  @BeforeEach
  void open(TestSandbox sandbox) throws IOException {
    hive = new HiveProject(sandbox, folder);
  }

  @AfterEach
  void close() throws IOException {
    hive.close();
  }

  @Test
  @Tag("long")
  void buildsFromTablesWithReservedNames() throws IOException {
    hive.text(
        "order",
        "`user` STRING, `from` INT, `Unit Price` DECIMAL(6,2), weight DOUBLE",
        "`date` STRING");
    hive.partition("order", "date=2024-03-01", "ann,1,1.50,0.0\nbob,2,2.00,NaN\nann,7,4.00,-0.0\n");
    hive.partition("order", "date=2024-03-02", "ann,1,8.00,NaN\ncy,2,0.25,1.5\n\\N,2,1.00,-0.0\n");
    hive.text("table", "`select` STRING, `the key` INT", "");
    hive.put("table/rows", "north,1\nsouth,2\n");
    hive.cube(
        "orders",
        """
        fact: sales.order
        partition: date
        joins: [{table: table, as: group, type: left, keys: {from: the key}}]
        dimensions: [date, from, select]
        groups: [{joints: [[date, from, select]]}]
        measures: [count(*), sum("Unit Price"), count(distinct user), count(distinct weight)]
        """);

    hive.run("build", "orders", "--date", "2024-03-03").failed(75, "no rows for 2024-03-03");
    hive.run("build", "orders", "--date", "2024-03-02").succeeded();
    hive.run("build", "orders", "--date", "2024-03-01").succeeded();

    assertThat(
            hive.answer(
                "SELECT count(*), sum(\"Unit Price\"), count(distinct user), count(distinct weight) FROM sales.\"order\""))
        .containsExactly("[6,16.75,3,3]");
    assertThat(
            hive.answer(
                "SELECT g.\"select\", count(*) FROM sales.\"order\" o JOIN \"table\" g ON o.\"from\" = g.\"the key\" GROUP BY 1 ORDER BY 1"))
        .containsExactly("[\"north\",2]", "[\"south\",3]");
    assertThat(hive.session().query("SHOW TABLES", row -> row.getString(1)))
        .containsExactly("order", "table");

    assertThat(hive.run("status", "orders").succeeded().err()).isEmpty();
    hive.put("order/date=2024-03-02/late", "dee,1,1.00,1\n");
    hive.put("order/date=2024-03-01/_SUCCESS", "");
    hive.put("table/more", "east,3\n");
    assertThat(hive.states("orders")).containsExactly("ready", "stale");
    assertThat(hive.run("status", "orders").err()).contains("The lookup 'table' has changed");
  }

  @Test
  void waitsForALateDailyLookup() throws IOException {
    hive.text("views", "who INT", "dt STRING");
    hive.partition("views", "dt=2024-03-02", "1\n1\n2\n");
    hive.text("users", "id INT, tier STRING", "dt STRING");
    hive.partition("users", "dt=2024-03-01", "1,free\n2,free\n");
    hive.cube(
        "views",
        """
        fact: views
        partition: dt
        joins: [{table: users, type: left, keys: {who: id, dt: dt}}]
        dimensions: [tier]
        measures: [count(*)]
        """);

    hive.run("build", "views", "--date", "2024-03-02").failed(75, "users", "2024-03-02");
    hive.partition("users", "dt=2024-03-02", "1,paid\n2,free\n");
    hive.run("build", "views", "--date", "2024-03-02").succeeded();

    assertThat(
            hive.answer(
                "SELECT tier, count(*) FROM views v LEFT JOIN users u ON who = id AND v.dt = u.dt GROUP BY 1 ORDER BY 1"))
        .containsExactly("[\"free\",1]", "[\"paid\",2]");
    hive.put("users/dt=2024-03-01/more", "3,free\n");
    assertThat(hive.states("views")).containsExactly("ready");
    hive.put("users/dt=2024-03-02/more", "3,free\n");
    assertThat(hive.states("views")).containsExactly("stale");
  }

  @Test
  void waitsForADaysPartitionsAndItsMarker() throws IOException {
    String cube =
        "{fact: views, partition: dt, ready: %s, dimensions: [who], measures: [count(*)]}";
    String[] ready = {"ready", "views", "--date", "2024-03-01"};
    hive.text("views", "who INT", "dt STRING, hr STRING");
    hive.cube("views", cube.formatted("{partitions: 2, marker: _SUCCESS}"));
    hive.partition("views", "dt=2024-03-01/hr=00", "1\n");
    hive.run(ready).failed(75, "1 of 2 partitions", "no _SUCCESS");

    // An hour without rows has arrived too.
    hive.partition("views", "dt=2024-03-01/hr=01", "");
    hive.put("views/dt=2024-03-01/_SUCCESS", "");
    hive.run(ready).succeeded();

    hive.cube("views", cube.formatted("{quiet_for: 1h}"));
    hive.run(ready).failed(75, "dt=2024-03-01/hr=0", "quiet_for");
  }

  @Test
  void proposesACubeThatPrunes() throws IOException {
    hive.text(
        "sold",
        "created DATE, city STRING, amount DECIMAL(8,2), notes MAP<STRING,STRING>",
        "p STRING");
    hive.partition("sold", "p=2024-03-01", "2024-02-28,Oslo,1.50\n2024-03-01,Rome,2.00\n");

    hive.run("init", "--from", "sales.sould").failed(2, "Did you mean 'sold'?");
    assertThat(hive.run("init", "--from", "sales.sold").succeeded().out())
        .contains("FROM sales.sold ");

    assertThat(Files.readString(folder.resolve("cubes/sold.yaml")))
        .contains("fact: sales.sold", "partition: p\n", "- city", "sum(amount)");
  }

  @Test
  void aRefusedSessionNamesNoPassword() {
    HiveSettings good = hive.settings();
    Secret url = new Secret(good.url().reveal() + ";password=hunter2?hive.no.such.key=1");
    HiveSettings wrong =
        new HiveSettings(
            null,
            good.metastore(),
            url,
            null,
            null,
            "default",
            Map.of(),
            "default",
            true,
            Map.of());

    try (HiveSession session = new HiveSession(wrong)) {
      CubelineException refusal = assertThrows(CubelineException.class, session::version);
      assertThat(refusal.code().exitStatus()).isEqualTo(2);
      assertThat(Throwables.getStackTraceAsString(refusal))
          .contains("hive.no.such.key")
          .doesNotContain("hunter2", "jdbc:");
    }
  }

  @Test
  void validateTriesHiveAndWarnsOfFullScans() throws IOException {
    hive.text("clicks", "ts TIMESTAMP", "dt STRING");
    hive.cube("clicks", "{fact: clicks, partition: ts, dimensions: [dt], measures: [count(*)]}");

    CommandRun run = hive.run("validate", "clicks").succeeded();

    assertThat(run.out())
        .contains(
            "metastore: ok, version 4.0.1", "hiveserver2: ok, version 4.0.1", "work tables: ok");
    assertThat(run.err()).contains("ts does not prune the table", "partition keys (dt)");
    assertThat(hive.warehouse().fileSystem().listStatus(hive.warehouse().root()))
        .extracting(file -> file.getPath().getName())
        .containsExactly("warehouse.json");
  }
}
