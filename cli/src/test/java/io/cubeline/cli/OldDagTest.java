package io.cubeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of a DAG that was rendered before its cube changed. */
class OldDagTest {
  private static final String STEPS =
      "prepare,flat-table,distinct-columns,uhc-dictionary,base-cuboid,cuboid-layer-1,"
          + "convert-hfiles,publish,cleanup";

  @TempDir Path project;

  @BeforeEach
  void createProject() throws IOException {
    SampleProject.writeTo(project);
  }

  @Test
  void prepareRefusesACubeThatNeedsAStepWhichTheDagLacks() throws IOException {
    step("prepare", "--dag-steps=" + STEPS).failed(2, "needs global-dictionary,", "render");
    step("flat-table").failed(2, "has no build");

    dimensions("dt, city, buyer");
    step("prepare", "--dag-steps=" + STEPS.replace("cuboid-layer-1", "cuboid-layer-2"))
        .failed(2, "needs cuboid-layer-1,");
  }

  @Test
  void theLastLayersTaskRunsTheLayersThatTheRunStartedWith() throws IOException {
    dimensions("dt, city, buyer");
    step("prepare", "--dag-steps=global-dictionary," + STEPS).succeeded();
    dimensions("dt");
    for (String name : List.of("flat-table", "distinct-columns", "uhc-dictionary", "base-cuboid")) {
      step(name).succeeded();
    }

    assertThat(step("global-dictionary").succeeded().err()).contains("no such step");
    assertThat(step("cuboid-layer-1", "--later-layers", "--verbose").succeeded().err())
        .contains("INFO  Builder: cuboid-layer-2 ended");
    assertThat(step("cuboid-layer-3", "--later-layers").succeeded().err())
        .contains("no such step")
        .doesNotContain("INFO");
    step("convert-hfiles").succeeded();
    step("publish").succeeded();

    String sql = "SELECT sum(amount) FROM sales WHERE buyer = 'bob'";
    assertThat(CommandRun.in(project, "query", sql, "--format", "csv").succeeded().out())
        .contains("5.00");
  }

  @Test
  void theOptionsGoWithTheirOwnSteps() {
    step("publish", "--later-layers").failed(2, "only with a cuboid layer");
    step("publish", "--dag-steps=" + STEPS).failed(2, "only with the step prepare");
    step("publish", "--verbose").failed(2, "has no build");
  }

  private void dimensions(String names) throws IOException {
    Files.writeString(
        project.resolve("cubes/sales.yaml"),
        "{fact: sales, partition: dt, measures: [sum(amount)], dimensions: [" + names + "]}");
  }

  private CommandRun step(String name, String... options) {
    String[] command = {"step", name, "sales", "--date=2024-03-01", "--run-id=dag/run"};
    return CommandRun.in(project, ObjectArrays.concat(command, options, String.class));
  }
}
