package io.cubeline.expressions.term;

import static java.util.Objects.requireNonNull;

/**
 * A mistake in SQL text, or a value that an expression cannot take. Whoever knows where the text
 * came from reports it to the user.
 */
public final class ExpressionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int line;
  private final int column;

  public ExpressionException(String message) {
    this(message, 0, 0);
  }

  public ExpressionException(String message, int line, int column) {
    super(message);
    this.line = line;
    this.column = column;
  }

  /** The same mistake at a place in the text, unless it has one already. */
  public ExpressionException at(int newLine, int newColumn) {
    return line > 0 ? this : new ExpressionException(getMessage(), newLine, newColumn);
  }

  /** Counted from 1, or 0 if the place is not known. */
  public int line() {
    return line;
  }

  public int column() {
    return column;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
