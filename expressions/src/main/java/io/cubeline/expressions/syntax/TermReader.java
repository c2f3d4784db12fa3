package io.cubeline.expressions.syntax;

import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * Turns a parsed scalar expression into a term.
 *
 * @param columns gives the term for the parts of a name, such as an alias and a column
 */
public record TermReader(Function<List<String>, Term> columns) {
  private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max", "avg", "over");

  public Term read(SqlNode node) {
    return read(node, 0);
  }

  private Term read(SqlNode node, int depth) {
    try {
      Term constant = Constants.of(node);
      if (constant != null) {
        return constant;
      }
      if (node instanceof SqlIdentifier name && !name.isStar()) {
        return columns.apply(name.names);
      }
      if (!(node instanceof SqlCall call)
          || call.isA(SqlKind.QUERY)
          || AGGREGATES.contains(Application.nameOf(call))) {
        throw new ExpressionException(
            "Only a value of one row can stand here: no aggregate, subquery or *.");
      }
      if (depth > Terms.MAX_DEPTH) {
        throw new ExpressionException(
            "The expression is over " + Terms.MAX_DEPTH + " levels deep. Simplify it.");
      }
      Application application = Application.of(call);
      List<Term> arguments = new ArrayList<>();
      for (SqlNode operand : application.operands()) {
        arguments.add(read(operand, depth + 1));
      }
      return Functions.apply(application.name(), arguments);
    } catch (ExpressionException e) {
      throw Application.at(node, e);
    }
  }
}
