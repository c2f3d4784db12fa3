package io.cubeline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A project small enough to check by eye: five sales on 2024-03-01, -02 and -04. */
final class SampleProject {
  static final String CUBE =
      """
      fact: sales
      partition: dt
      dimensions: [dt, City]
      measures: [count(*), sum(amount), count(distinct buyer)]
      """;

  private SampleProject() {}

  static Path writeTo(Path folder) throws IOException {
    Files.createDirectories(folder.resolve("cubes"));
    Files.writeString(
        folder.resolve("cubeline.yaml"),
        """
        tables:
          sales: {path: sales.csv, columns: {amount: "decimal(10,2)"}}
        """);
    Files.writeString(folder.resolve("cubes/sales.yaml"), CUBE);
    Files.writeString(
        folder.resolve("sales.csv"),
        """
        dt,city,buyer,amount
        2024-03-01,北京,ann,1.50
        2024-03-01,Oslo,bob,2.00
        2024-03-01,北京,bob,3.00
        2024-03-02,Oslo,bob,10.00
        2024-03-04,Oslo,cy,20.00
        """);
    return folder;
  }
}
