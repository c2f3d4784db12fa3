package io.cubeline.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.syntax.Parser;
import io.cubeline.expressions.syntax.TermReader;
import io.cubeline.expressions.term.Term;
import java.io.IOException;
import java.util.List;

final class Fixtures {
  private Fixtures() {}

  /** From columns such as "id int; price decimal(10,2)". */
  static TableSchema table(String name, String columns) {
    return new TableSchema(
        name,
        Splitter.on("; ")
            .splitToStream(columns)
            .map(
                column ->
                    new TableSchema.Column(
                        column.substring(0, column.lastIndexOf(' ')),
                        DataType.parse(column.substring(column.lastIndexOf(' ')))))
            .toList());
  }

  static Term read(String sql, TableSchema table) {
    return new TermReader(
            name -> {
              TableSchema.Column column = table.column(name.get(name.size() - 1)).orElseThrow();
              return new Term.Column(table.name(), column.name(), column.type());
            })
        .read(new Parser(1_000_000, 200).expression(sql));
  }

  static List<String> lines(String resource) throws IOException {
    return Resources.readLines(Resources.getResource(Fixtures.class, resource), UTF_8).stream()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }
}
