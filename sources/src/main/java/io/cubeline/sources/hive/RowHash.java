package io.cubeline.sources.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.cubeline.core.model.TableSchema.Column;
import java.util.List;

/** A hash of rows that does not depend on their order. Hive must work it out row by row. */
final class RowHash {
  private RowHash() {}

  /** Of a set of rows. Hive's sum of bigints wraps around. */
  record Sum(long rows, long hash) {}

  /** Hive's own hash() is linear, so its sum would not change if two rows swapped a value. */
  static String of(List<String> values) {
    String text =
        values.stream()
            .map(value -> "CAST(" + value + " AS STRING)")
            .map(value -> "coalesce(concat(length(" + value + "), ':', " + value + "), '-')")
            .collect(joining(", ", "concat('row', ", ")"));
    return "CAST(conv(substr(md5("
        + (values.isEmpty() ? "'row'" : text)
        + "), 1, 15), 16, 10) AS BIGINT)";
  }

  static String ofColumns(List<Column> columns) {
    return of(columns.stream().map(CubeSql::write).toList());
  }

  /** Hashes of other columns are another method's. */
  static String method(List<Column> columns) {
    String names =
        columns.stream().map(column -> column.name() + " " + column.type()).collect(joining("\n"));
    return "hive-rows-1-" + Hashing.sha256().hashString(names, UTF_8).toString().substring(0, 8);
  }
}
