package io.cubeline.expressions;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.expressions.syntax.Parser;
import io.cubeline.expressions.syntax.TermReader;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the stored expressions of one cube back into terms. Threads may share it. */
public final class CubeTerms {
  private final Map<List<String>, Term> columns = new HashMap<>();
  private final Map<String, Term> termsBySql = new ConcurrentHashMap<>();

  public CubeTerms(CubeModel model) {
    addColumns(model.factAlias(), model.fact());
    for (CubeModel.Join join : model.joins()) {
      addColumns(join.alias(), join.table());
    }
  }

  private void addColumns(String alias, TableSchema table) {
    for (TableSchema.Column column : table.columns()) {
      Term.Column term = new Term.Column(alias, column.name(), column.type());
      columns.put(List.of(alias, column.name()), term);
      // So that a cube of plain columns never has to load the parser.
      termsBySql.put(TermText.qualified(term), term);
    }
  }

  public Term of(Expression expression) {
    return termsBySql.computeIfAbsent(expression.sql(), this::read);
  }

  private Term read(String sql) {
    return new TermReader(name -> requireNonNull(columns.get(name), sql))
        .read(new Parser(Integer.MAX_VALUE, Integer.MAX_VALUE).expression(sql));
  }
}
