package io.cubeline.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import io.cubeline.advisor.ProjectScaffold.Result;
import io.cubeline.core.definition.Project;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Measure;
import io.cubeline.core.time.DayRange;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.CubeBinder;
import io.cubeline.expressions.syntax.Parser;
import io.cubeline.sources.Source;
import io.cubeline.sources.files.FileSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectScaffoldTest {
  private static final Configuration HADOOP = new Configuration();
  private static final String SMALL = "dt,city,amount\n2024-03-01,Oslo,1.25\n2024-03-02,Pune,2\n";

  @TempDir Path folder;
  @TempDir Path elsewhere;

  private Result from(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
    return ProjectScaffold.from(folder, file, folder);
  }

  private static String csv(String header, int rows, IntFunction<String> row) {
    return IntStream.range(0, rows)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  /** Binds the cube, and checks that all rows reach its flat table and that its query parses. */
  private CubeModel built(Result result, long rows) throws IOException {
    Project project = Project.load(folder);
    try (Source source = new FileSource(project.definition(), HADOOP, work())) {
      CubeModel cube = CubeBinder.bind(project.cube(result.cube()), source::schema);
      assertThat(source.writeFlatTable(cube, DayRange.ALL, work(), work()).rows().rows())
          .isEqualTo(rows);
      assertThat(new Parser(10_000, 10).statement(result.query())).isNotNull();
      return cube;
    }
  }

  private org.apache.hadoop.fs.Path work() {
    return new org.apache.hadoop.fs.Path(elsewhere.resolve(UUID.randomUUID().toString()).toUri());
  }

  private static List<String> dimensions(CubeModel cube) {
    return cube.namesOf(cube.lattice().base());
  }

  @Test
  void startsASampleProjectOnce() throws IOException {
    Result result = ProjectScaffold.sample(folder);

    CubeModel cube = built(result, 700);
    assertThat(result.created())
        .containsExactly("data/sales.csv", "cubeline.yaml", "cubes/sales.yaml");
    assertThat(result.buildArguments()).containsExactly("build", "sales", "--all");
    assertThat(dimensions(cube)).containsExactly("dt", "product", "region", "channel");
    assertThat(cube.measures())
        .extracting(Measure::text)
        .contains("count(*)", "sum(quantity)", "sum(amount)", "count(distinct customer_id)");
    assertThat(cube.fact().column("amount").orElseThrow().type())
        .isEqualTo(DataType.decimal(18, 2));
    assertThatThrownBy(() -> ProjectScaffold.sample(folder)).hasMessageContaining("--from");
  }

  @Test
  void quotesAwkwardNames() throws IOException {
    String header =
        "Order Date,select,\"a, \"\"b\"\"\",x: #y,null,city.name,\"two\nlines\",größe,'q,Price ($),user,dt,f(";
    Result result =
        from(
            "it's #1 [new]/Order.CSV",
            csv(header, 9, i -> "2024-03-01 10:00:0" + i + ",a,b,c,d,e,f,g,h,1.25,1.5,i,j"));

    CubeModel cube = built(result, 9);
    assertThat(result.cube()).isEqualTo("order");
    assertThat(dimensions(cube))
        .containsExactly(
            "dt_2",
            "select",
            "a, \"b\"",
            "x: #y",
            "null",
            "city.name",
            "two\nlines",
            "größe",
            "'q",
            "dt",
            "f(");
    assertThat(cube.measures())
        .extracting(Measure::text)
        .contains("sum(\"Price ($)\")", "sum(\"user\")");
  }

  @Test
  void boundsTheCuboidsOfAWideTable() throws IOException {
    String header = IntStream.range(0, 70).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
    Result result = from("wide.csv", csv(header, 50, i -> ("v" + i % 3 + ",").repeat(69) + "z"));

    assertThat(built(result, 50).lattice().ids()).hasSizeBetween(20, CubeProposal.MOST_CUBOIDS);
    assertThat(result.buildArguments()).containsExactly("build", "wide");
  }

  @Test
  void neitherGroupsByNorAddsUpIds() throws IOException {
    Result result =
        from(
            "2024.csv",
            csv(
                "day,shipped,order_id,zip,big,note,cost",
                200,
                i ->
                    "2024030"
                        + (1 + i % 5)
                        + ","
                        + (i == 0 ? "" : "2024-03-09")
                        + ","
                        + i
                        + ",0"
                        + i % 7
                        + ","
                        + (Long.MAX_VALUE - i)
                        + ",n"
                        + i
                        + ",12.300000000000001"));

    CubeModel cube = built(result, 200);
    assertThat(cube.partition().name()).isEqualTo("day");
    assertThat(dimensions(cube)).containsExactly("day", "zip", "shipped");
    assertThat(cube.measures())
        .extracting(Measure::text)
        .containsExactly("count(*)", "sum(cost)", "avg(cost)");
  }

  @Test
  void proposesSomethingForAnyTable() throws IOException {
    assertThat(dimensions(built(from("x.csv", csv("x", 99, i -> i + ".5")), 99)))
        .containsExactly("x");
    assertThat(dimensions(built(from("销售.jsonl", "{\"d\":\"2024-03-01\",\"l\":[]}"), 1)))
        .containsExactly("d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Mine 🙂\ntables: # all\n    # The old one\n    old: {path: old.csv}\nname: mine",
        "tables:\r\n  old:\r\n    path: old.csv\r\n",
        "\ufefftables: {old: {path: old.csv}}\n",
        "{name: mine, tables: {}}",
        "tables:\nname: mine\n",
        "name: mine",
        ""
      })
  void addsATableToAProjectFileAndKeepsTheRest(String before) throws IOException {
    Path file = Files.writeString(folder.resolve("cubeline.yaml"), before);

    Result result = from("new.csv", SMALL);

    built(result, 2);
    assertThat(result.changed()).containsExactly("cubeline.yaml");
    String after = Files.readString(file);
    String kept = Strings.commonPrefix(before, after);
    assertThat(after.stripTrailing()).endsWith(before.substring(kept.length()).stripTrailing());
  }

  @Test
  void leavesAProjectFileThatItCannotAddTo() throws IOException {
    Path file = Files.writeString(folder.resolve("cubeline.yaml"), "{name: mine}");

    assertThatThrownBy(() -> from("new.csv", SMALL)).hasMessageContaining("new: {path: new.csv");
    assertThat(file).hasContent("{name: mine}");
    assertThat(folder.resolve("cubes")).doesNotExist();
  }

  @Test
  void usesATableThatTheProjectHas() throws IOException {
    String before = "tables: {Sales: {path: s.csv, date_format: dd/MM/yyyy}}";
    Path file = Files.writeString(folder.resolve("cubeline.yaml"), before);
    Files.writeString(folder.resolve("s.csv"), "dt,city\n01/02/2024,Oslo\n");

    assertThatThrownBy(() -> ProjectScaffold.from(folder, "sals", folder))
        .hasMessageContaining("Did you mean 'Sales'");
    built(ProjectScaffold.from(folder, "sales", folder), 1);
    assertThatThrownBy(() -> ProjectScaffold.from(folder, "s.csv", folder))
        .hasMessageContaining("cubes/sales.yaml");
    assertThat(file).hasContent(before);
  }

  @Test
  void takesGlobsAndFilesFromTheWorkingFolder() throws IOException {
    Files.createDirectories(elsewhere.resolve("orders"));
    Files.writeString(elsewhere.resolve("orders/1.csv"), SMALL);
    Files.writeString(elsewhere.resolve("orders/2.csv"), SMALL);

    Result first = ProjectScaffold.from(folder, "orders/*.csv", elsewhere);
    Result second = from("orders.csv", SMALL);

    assertThat(built(first, 4).name()).isEqualTo("orders");
    assertThat(built(second, 2).name()).isEqualTo("orders_2");
  }

  @Test
  void writesNothingForAFileThatItCannotRead() {
    assertThatThrownBy(() -> from("a.csv", "dt,n\n01/02/2024,1\n"))
        .isInstanceOf(CubelineException.class)
        .hasMessageContainingAll("a.csv, line 2", "date_format", "\ntables:\n  a: {path: a.csv");
    assertThatThrownBy(() -> from("a.csv", "dt,n\n")).hasMessageContaining("no values");
    assertThatThrownBy(() -> from("a.csv", "n,N\n1,2\n")).hasMessageContaining("2 columns named");
    assertThat(folder.toFile().list()).containsExactly("a.csv");
  }
}
