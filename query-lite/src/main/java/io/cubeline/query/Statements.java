package io.cubeline.query;

import io.cubeline.expressions.syntax.Token;
import io.cubeline.expressions.term.ExpressionException;
import java.util.ArrayList;
import java.util.List;

/** Finds the statements of a script. A semicolon ends one, except in quotes and comments. */
public final class Statements {
  private static final List<String> QUERY_STARTS = List.of("select", "with", "values", "(");

  private Statements() {}

  /** Each statement from its first word on, without its semicolon. Empty ones are left out. */
  public static List<String> split(String script) {
    String text = script.startsWith("\uFEFF") ? script.substring(1) : script;
    List<String> statements = new ArrayList<>();
    int start = -1;
    int end = 0;
    for (Token token : Token.scan(text)) {
      if (!token.is(text, ";")) {
        start = start < 0 ? token.start() : start;
        end = token.end();
      } else if (start >= 0) {
        statements.add(text.substring(start, end));
        start = -1;
      }
    }
    if (start >= 0) {
      statements.add(text.substring(start, end));
    }
    return List.copyOf(statements);
  }

  /** Whether a shell has all of what is being typed: it ends in a semicolon, or holds no SQL. */
  public static boolean isComplete(String text) {
    List<Token> tokens = Token.scan(text);
    return tokens.isEmpty() || tokens.get(tokens.size() - 1).is(text, ";");
  }

  /** The one query in the text, without its semicolon and with all else in its line and column. */
  static String soleQuery(String sql) {
    List<Token> tokens = Token.scan(sql);
    int count = (int) tokens.stream().takeWhile(token -> !token.is(sql, ";")).count();
    if (count > 0 && tokens.get(0).is(sql, "explain")) {
      throw new ExpressionException(
          "EXPLAIN is a command here. Give the query to 'cubeline explain'.");
    }
    if (count == 0 || QUERY_STARTS.stream().noneMatch(word -> tokens.get(0).is(sql, word))) {
      throw new ExpressionException("Only a query can be run here. Start it with SELECT or WITH.");
    }
    if (tokens.stream().skip(count).anyMatch(token -> !token.is(sql, ";"))) {
      throw new ExpressionException("There are several statements here. Run them one at a time.");
    }
    return sql.substring(0, tokens.get(count - 1).end());
  }
}
