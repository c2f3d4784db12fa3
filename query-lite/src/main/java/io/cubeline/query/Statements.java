package io.cubeline.query;

import io.cubeline.expressions.syntax.Token;
import java.util.ArrayList;
import java.util.List;

/** Finds the statements of a script. A semicolon ends one, except in quotes and comments. */
public final class Statements {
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

  /** Cuts off closing semicolons, and leaves every other character in its line and column. */
  static String withoutEnd(String sql) {
    List<Token> tokens = Token.scan(sql);
    int count = tokens.size();
    while (count > 0 && tokens.get(count - 1).is(sql, ";")) {
      count--;
    }
    return count == 0 ? "" : sql.substring(0, tokens.get(count - 1).end());
  }
}
