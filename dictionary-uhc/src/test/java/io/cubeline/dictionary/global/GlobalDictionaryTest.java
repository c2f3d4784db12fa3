package io.cubeline.dictionary.global;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.definition.ProjectDefinition;
import io.cubeline.core.model.Expression;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.type.DataType;
import io.cubeline.sources.ParquetFiles;
import io.cubeline.sources.Source;
import io.cubeline.sources.files.FileSource;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobalDictionaryTest {
  private static final Expression COLUMN = new Expression("user", DataType.BIGINT, "user");

  @TempDir java.nio.file.Path folder;
  private Warehouse warehouse;
  private FileSource source;
  private Connection duckDb;

  @BeforeEach
  void open() throws IOException, SQLException {
    warehouse = Warehouse.local(folder);
    source =
        new FileSource(
            new ProjectDefinition(folder, null, ZoneOffset.UTC, List.of()),
            warehouse.configuration(),
            warehouse.sourceCache());
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterEach
  void close() throws IOException, SQLException {
    source.close();
    duckDb.close();
  }

  @Test
  void idsNeverChangeAndHaveNoGaps() throws Exception {
    GlobalDictionary.Version none = extend(source, 0, 0);
    GlobalDictionary.Version first = extend(source, 0, 100);
    GlobalDictionary.Version second = extend(source, 50, 150);

    assertThat(ids(second)).containsAllEntriesOf(ids(first));
    assertDense(second, 150);
    assertThat(second.uuid()).isEqualTo(none.uuid());
    assertThat(extend(source, 10, 20)).isEqualTo(second);
  }

  @ParameterizedTest
  @CsvSource({"150, 150", "80, 100"})
  void aBuildThatLosesTheCommitTakesTheWinnersIds(int end, int values) throws Exception {
    List<GlobalDictionary.Version> rival = new ArrayList<>();
    // The real source, but a rival commits just after it has first numbered its values.
    Source overtaken =
        (Source)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Source.class},
                (proxy, method, arguments) -> {
                  Object result = method.invoke(source, arguments);
                  if (rival.isEmpty()) {
                    rival.add(extend(source, 0, 100));
                  }
                  return result;
                });

    GlobalDictionary.Version version = extend(overtaken, 50, end);

    assertDense(version, values);
    assertThat(ids(version)).containsAllEntriesOf(ids(rival.get(0)));
    assertThat(version.uuid()).isEqualTo(rival.get(0).uuid());
    assertThat(extend(source, 0, values)).isEqualTo(version);
  }

  @Test
  void aDamagedDeltaIsNeverUsed() throws Exception {
    java.nio.file.Path delta = java.nio.file.Path.of(extend(source, 0, 100).files().get(0).toUri());
    byte[] bytes = Files.readAllBytes(delta);
    bytes[40]++;
    Files.write(delta, bytes);

    assertThatThrownBy(() -> extend(source, 0, 100))
        .hasMessageContainingAll(delta.toString(), "checksum");
  }

  private GlobalDictionary.Version extend(Source engine, int from, int to)
      throws IOException, SQLException {
    java.nio.file.Path file = folder.resolve(UUID.randomUUID() + ".parquet");
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT range << 40 AS c0 FROM range("
              + from
              + ", "
              + to
              + ") UNION ALL SELECT NULL) TO '"
              + file
              + "'");
    }
    ParquetFiles rows = new ParquetFiles(List.of(new Path(file.toUri())), to - from + 1L);
    return new GlobalDictionary(warehouse, "sales", COLUMN).extend(engine, rows, "c0");
  }

  private void assertDense(GlobalDictionary.Version version, int values) throws SQLException {
    assertThat(version.values()).isEqualTo(values);
    assertThat(ids(version).values())
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, values).boxed().toList());
  }

  private Map<Long, Long> ids(GlobalDictionary.Version version) throws SQLException {
    Map<Long, Long> ids = new HashMap<>();
    for (Path file : version.files()) {
      try (Statement statement = duckDb.createStatement();
          ResultSet rows =
              statement.executeQuery("SELECT value, id FROM '" + file.toUri().getPath() + "'")) {
        while (rows.next()) {
          assertThat(ids.put(rows.getLong(1), rows.getLong(2))).isNull();
        }
      }
    }
    return ids;
  }
}
