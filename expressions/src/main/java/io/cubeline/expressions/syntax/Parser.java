package io.cubeline.expressions.syntax;

import io.cubeline.expressions.term.ExpressionException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * Calcite's parser, behind limits and with messages for users.
 *
 * @param maxLength in characters
 * @param maxNesting of parentheses and CASEs
 */
public record Parser(int maxLength, int maxNesting) {
  private static final int LONGEST_NAME = 1024;
  private static final int LONGEST_EXCERPT = 40;

  // What word processors and web pages put into SQL that is copied from them.
  private static final String CURLY_QUOTES = "‘’“”";
  private static final String INVISIBLE = "\u00a0\u2007\u202f\u200b\ufeff";

  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withParserFactory(Lexer::parserOf)
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(LONGEST_NAME);

  public SqlNode expression(String sql) {
    checkLimits(sql);
    try {
      return SqlParser.create(sql, CONFIG).parseExpression();
    } catch (SqlParseException e) {
      throw explain(e, sql);
    }
  }

  public SqlNode statement(String sql) {
    checkLimits(sql);
    try {
      return SqlParser.create(sql, CONFIG).parseStmt();
    } catch (SqlParseException e) {
      throw explain(e, sql);
    }
  }

  /** Refuses text that is too long, too deeply nested or never closed, without parsing it. */
  public void checkLimits(String sql) {
    if (sql.length() > maxLength) {
      throw new ExpressionException(
          "The SQL has "
              + sql.length()
              + " characters, and the limit is "
              + maxLength
              + ". Shorten it.");
    }
    if (sql.isBlank()) {
      throw new ExpressionException("There is no SQL here. Write some.");
    }
    // For each open parenthesis, the depth outside it. A column may be called "end".
    Deque<Integer> outside = new ArrayDeque<>();
    int depth = 0;
    for (Token token : Token.scan(sql)) {
      if (token.kind() == Token.Kind.UNCLOSED) {
        throw at(sql, token, "The quote or comment that starts here is never closed. Close it.");
      } else if (token.is(sql, "`")) {
        throw at(sql, token, "Names are quoted with double quotes, not with back-ticks.");
      } else if (CURLY_QUOTES.indexOf(sql.charAt(token.start())) >= 0) {
        throw at(sql, token, "This is a curly quote. Use ' around text, and \" around a name.");
      } else if (INVISIBLE.indexOf(sql.charAt(token.start())) >= 0) {
        throw at(
            sql, token, "This is a no-break or zero-width space. Replace it with a plain one.");
      } else if (token.is(sql, "(") || token.is(sql, "[")) {
        outside.push(depth++);
      } else if ((token.is(sql, ")") || token.is(sql, "]")) && !outside.isEmpty()) {
        depth = outside.pop();
      } else if (token.is(sql, "case")) {
        depth++;
      } else if (token.is(sql, "end")) {
        depth = Math.max(depth - 1, outside.isEmpty() ? 0 : outside.peek() + 1);
      }
      if (depth > maxNesting) {
        throw at(sql, token, "The SQL is nested over " + maxNesting + " levels deep. Flatten it.");
      }
    }
  }

  private static ExpressionException at(String sql, Token token, String message) {
    int[] place = SqlParserUtil.indexToLineCol(sql, token.start());
    return new ExpressionException(message, place[0], place[1]);
  }

  private static ExpressionException explain(SqlParseException failure, String sql) {
    if (failure.getCause() instanceof StackOverflowError) {
      return new ExpressionException("The SQL is nested too deeply. Flatten it.");
    }
    SqlParserPos place = failure.getPos() == null ? SqlParserPos.ZERO : failure.getPos();
    String said = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    String message;
    if (said.contains("<EOF>")) {
      message = "The SQL ends too early. Look for a missing part or an open parenthesis.";
    } else if (said.startsWith("Encountered")
        || said.startsWith("Incorrect syntax")
        || said.startsWith("Lexical")) {
      message =
          "The SQL cannot be read from here: '"
              + excerpt(sql, place)
              + "'. Check the syntax, and put a name that is a keyword or has spaces in double"
              + " quotes.";
    } else {
      message = said.endsWith(".") ? said : said + ".";
    }
    return new ExpressionException(message, place.getLineNum(), place.getColumnNum());
  }

  private static String excerpt(String sql, SqlParserPos place) {
    String line = sql.lines().skip(Math.max(0, place.getLineNum() - 1)).findFirst().orElse("");
    int start = Math.min(line.length(), Math.max(0, place.getColumnNum() - 1));
    return line.substring(start, Math.min(line.length(), start + LONGEST_EXCERPT));
  }
}
