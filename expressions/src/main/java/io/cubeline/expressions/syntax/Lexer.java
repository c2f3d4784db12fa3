package io.cubeline.expressions.syntax;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DATE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DATEDIFF;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.TIME;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.TIMESTAMP;

import java.io.Reader;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;
import org.jspecify.annotations.Nullable;

/**
 * Hands some keywords to Calcite's parser as plain names: any word after a dot; {@code date},
 * {@code time} and {@code timestamp}, which many columns are called, unless they start a literal;
 * {@code default} before a dot, where it is Hive's database; and {@code datediff}, which it would
 * read as Redshift's.
 */
final class Lexer extends SqlBabelParserImplTokenManager {
  private final SqlBabelParserImplTokenManager source;
  private @Nullable Token ahead;
  private int previousKind;

  private Lexer(SqlBabelParserImplTokenManager source) {
    super(null);
    this.source = source;
  }

  static SqlAbstractParserImpl parserOf(Reader sql) {
    SqlBabelParserImpl parser = (SqlBabelParserImpl) SqlBabelParserImpl.FACTORY.getParser(sql);
    parser.token_source = new Lexer(parser.token_source);
    return parser;
  }

  @Override
  public void SwitchTo(int state) {
    source.SwitchTo(state);
  }

  @Override
  public Token getNextToken() {
    Token token = ahead != null ? ahead : source.getNextToken();
    ahead = null;
    boolean isName =
        token.kind == DATEDIFF || (previousKind == DOT && token.image.matches("[A-Za-z]\\w*"));
    if (token.kind == DATE || token.kind == TIME || token.kind == TIMESTAMP) {
      ahead = source.getNextToken();
      isName |= ahead.kind != QUOTED_STRING;
    } else if (token.kind == DEFAULT_) {
      ahead = source.getNextToken();
      isName |= ahead.kind == DOT;
    }
    token.kind = isName ? IDENTIFIER : token.kind;
    previousKind = token.kind;
    return token;
  }
}
