package io.cubeline.expressions;

import static io.cubeline.expressions.term.TermText.quoteName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.cubeline.core.definition.JoinType;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Names values by the tables and joins that they come from, and not by aliases. */
final class Identities {
  /** A path holds those of its keys, so down a snowflake it could double with each join. */
  private static final int LONGEST_PATH = 2000;

  private final Map<String, String> pathsByAlias = new HashMap<>();

  Identities(String factAlias, TableSchema fact) {
    pathsByAlias.put(factAlias, name(fact.name()));
  }

  /** The path of a join whose keys are {@code from[i] = to[i]}. */
  String pathOf(
      Scope.Table table, JoinType type, List<Term> from, List<Term> to, @Nullable Term condition) {
    Function<Term.Column, String> names =
        column -> column.alias().equals(table.alias()) ? typedName(column) : of(column);
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < from.size(); i++) {
      parts.add(of(from.get(i)) + " = " + TermText.identity(to.get(i), names));
    }
    if (condition != null) {
      condition.split(Op.AND).forEach(part -> parts.add(TermText.identity(part, names)));
    }
    String on = parts.stream().sorted().collect(joining(" AND "));
    if (on.length() > LONGEST_PATH) {
      on = Hashing.sha256().hashString(on, UTF_8).toString();
    }
    return "[" + type + " JOIN " + name(table.schema().name()) + " ON " + on + "]";
  }

  void add(String alias, String path) {
    pathsByAlias.put(alias, path);
  }

  String of(Term term) {
    return TermText.identity(
        term, column -> requireNonNull(pathsByAlias.get(column.alias())) + "." + typedName(column));
  }

  Expression expression(Term term) {
    return new Expression(TermText.sql(term), term.type(), of(term));
  }

  private static String typedName(Term.Column column) {
    return name(column.name()) + ":" + column.type();
  }

  private static String name(String name) {
    return quoteName(name.toLowerCase(Locale.ROOT));
  }
}
