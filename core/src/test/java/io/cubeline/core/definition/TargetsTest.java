package io.cubeline.core.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.cluster.Overrides;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.plan.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetsTest {
  private static final String PROJECT =
      """
      name: Video
      targets:
        prod:
          warehouse: hdfs://etl/cubeline
          hadoop:
            conf: conf/hadoop
            task_memory: 3g
            properties: {fs.s3a.secret.key: "${env:KEY}", dfs.replication: 2}
          hive:
            metastore: thrift://hive:9083
            url: jdbc:hive2://hive:10000/;password=${env:KEY}
            password: ${env:KEY}
            databases: {Sales: sales_prod}
          overrides:
            - {step: cuboid-layer, hadoop: {a: layers, b: layers}}
            - {cube: big, step: cuboid-layer-2, hadoop: {a: second}, hive: {c: d}}
        dev: {warehouse: "${env:DEV_HOME}/cubeline"}
      """;

  @TempDir Path folder;

  @Test
  void onlyTheTargetInUseNeedsItsVariables() throws IOException {
    Targets targets = load(PROJECT);
    assertThat(targets.resolve("DEV", Map.of("DEV_HOME", "/u/$1")).warehouse())
        .isEqualTo("/u/$1/cubeline/video");
    assertThat(targets.unresolved("prod").hive().password().reveal()).isEqualTo("${env:KEY}");
    assertThatThrownBy(() -> targets.resolve("prod", Map.of()))
        .hasMessageContainingAll("cubeline.yaml:8", "KEY", "not set");
  }

  @Test
  void settingsAreRead() throws IOException {
    Target prod = load(PROJECT).resolve("prod", Map.of("KEY", "hunter2"));
    assertThat(prod.hadoop().conf()).isEqualTo(folder.resolve("conf/hadoop"));
    assertThat(prod.hadoop().taskMegabytes()).isEqualTo(3072);
    assertThat(prod.secretProperties()).containsExactly("fs.s3a.secret.key");
    assertThat(prod.hive().toString()).doesNotContain("hunter2");
    assertThat(Stream.of("SALES", "other", null).map(prod.hive()::databaseOf))
        .containsExactly("sales_prod", "other", "default");
  }

  @Test
  void aLaterOverrideWins() throws IOException {
    Overrides overrides = load(PROJECT).unresolved("prod").overrides();
    assertThat(overrides.hadoop("BIG", Step.layer(2)))
        .isEqualTo(Map.of("a", "second", "b", "layers"));
    assertThat(overrides.hadoop("small", Step.layer(2)))
        .isEqualTo(Map.of("a", "layers", "b", "layers"));
    assertThat(overrides.hive("big", Step.layer(2))).isEqualTo(Map.of("c", "d"));
    assertThat(overrides.hadoop("big", Step.of(Step.Kind.BASE_CUBOID))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {warehouse: cubeline}                            | a URI or an absolute path
          {warehouse: /w, hadop: {}}                       | Did you mean 'hadoop'?
          {warehouse: /w, hadoop: {task_memory: 100m}}     | at least 512m
          {warehouse: /w, overrides: [{step: base-cubid}]} | Did you mean 'base-cuboid'?
          {warehouse: /w, kerberos: {principal: etl}}      | keytab
          """)
  void mistakesAreNamed(String target, String message) {
    assertThatThrownBy(() -> load("targets: {p: " + target + "}"))
        .hasMessageContainingAll("cubeline.yaml:1", message);
  }

  private Targets load(String text) throws IOException {
    Files.writeString(folder.resolve("cubeline.yaml"), text);
    return Project.load(folder).targets();
  }
}
