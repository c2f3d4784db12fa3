package io.cubeline.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.cli.CommandRun;
import io.cubeline.examples.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** From Hive, through YARN's containers, to HBase on a file system of its own. */
@ExtendWith(SandboxExtension.class)
class WholePathIT {
  @TempDir Path folder;

  @Test
  void aCubeGivesTheSameAnswersAsOnLocal(TestSandbox sandbox) throws IOException {
    Files.createDirectory(folder.resolve("cubes"));
    Files.writeString(
        folder.resolve("cubeline.yaml"),
        """
        name: %s
        tables:
          sales: {path: sales.csv, columns: {amount: "decimal(10,2)"}}
          shops: {path: shops.csv}
        """
            .formatted(TestSandbox.uniqueName("whole")));
    Files.writeString(
        folder.resolve("cubes/sales.yaml"),
        """
        fact: sales
        partition: dt
        joins: [{table: shops, type: left, keys: {shop: id}}]
        dimensions: [dt, shops.city]
        high_cardinality: {shops.city: 2}
        measures: [count(*), sum(amount), count(distinct buyer)]
        """);
    Files.writeString(folder.resolve("shops.csv"), "id,city\n1,北京\n2,Oslo\n");
    Files.writeString(
        folder.resolve("sales.csv"),
        """
        dt,shop,buyer,amount
        2024-03-01,1,ann,1.50
        2024-03-01,2,bob,2.00
        2024-03-02,1,bob,3.00
        2024-03-02,1,ann,
        2024-03-02,9,cy,10.00
        2024-03-03,1,dee,99.00
        """);
    String[] build = {"build", "sales", "--from", "2024-03-01", "--to", "2024-03-02"};
    String[] query = {
      "query",
      "--format=csv",
      "SELECT city, count(*) n, sum(amount) s, count(DISTINCT buyer) b FROM sales"
          + " LEFT JOIN shops ON shop = id GROUP BY city ORDER BY s"
    };

    sandbox.run(folder, "sandbox", "load", "--partitioned").succeeded();
    String steps = sandbox.run(folder, build).succeeded().err();
    CommandRun.in(folder, build).succeeded();

    assertThat(steps.lines().filter(line -> line.startsWith("Submitted application_")))
        .as("two for dictionaries, two rounds, the HFiles and their copy")
        .hasSize(6);
    // A query that could not read HBase would say so on standard error.
    assertThat(sandbox.run(folder, query))
        .isEqualTo(new CommandRun(0, "city,n,s,b\nOslo,1,2.00,1\n北京,3,4.50,2\n,1,10.00,1\n", ""))
        .isEqualTo(CommandRun.in(folder, query));
  }

  @Test
  @Tag("long")
  void theExampleGivesTheSameAnswersAsOnLocal(TestSandbox sandbox) throws IOException {
    sandbox.run(folder, "demo", "there").succeeded();
    CommandRun.in(folder, "demo", "here").succeeded();
    for (Example.Query query : Example.VIDEO.queries()) {
      String[] arguments = {"query", "--format=json", query.sql()};
      assertThat(sandbox.run(folder.resolve("there"), arguments).succeeded())
          .isEqualTo(CommandRun.in(folder.resolve("here"), arguments));
    }
  }
}
