package io.cubeline.expressions.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * A piece of SQL text, for what must be known before it is parsed: where statements end and how
 * deeply they nest.
 *
 * @param end exclusive
 */
public record Token(Kind kind, int start, int end) {
  /** What a token is. White space and comments make none. */
  public enum Kind {
    WORD,
    QUOTED,
    SYMBOL,
    /** A quote or a comment that is never closed. It runs to the end of the text. */
    UNCLOSED
  }

  public boolean is(String sql, String text) {
    return end - start == text.length() && sql.regionMatches(true, start, text, 0, text.length());
  }

  public static List<Token> scan(String sql) {
    List<Token> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      int end = at + 1;
      if (sql.startsWith("--", at)) {
        while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
          end++;
        }
      } else if (sql.startsWith("/*", at) || c == '\'' || c == '"') {
        // A doubled quote reads as two quoted tokens in a row, which is as good here.
        String closer = c == '/' ? "*/" : String.valueOf(c);
        int close = sql.indexOf(closer, at + closer.length());
        end = close < 0 ? sql.length() : close + closer.length();
        if (close < 0 || c != '/') {
          tokens.add(new Token(close < 0 ? Kind.UNCLOSED : Kind.QUOTED, at, end));
        }
      } else if (isInWord(c)) {
        while (end < sql.length() && isInWord(sql.charAt(end))) {
          end++;
        }
        tokens.add(new Token(Kind.WORD, at, end));
      } else if (!Character.isWhitespace(c)) {
        tokens.add(new Token(Kind.SYMBOL, at, end));
      }
      at = end;
    }
    return tokens;
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }
}
