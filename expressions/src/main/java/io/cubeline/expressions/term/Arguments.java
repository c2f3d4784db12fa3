package io.cubeline.expressions.term;

import io.cubeline.core.type.DataType;
import java.util.List;

/** The arguments of one call, each checked and converted as the function asks for it. */
record Arguments(String function, List<Term> all) {
  int size() {
    return all.size();
  }

  Term get(int position) {
    return all.get(position);
  }

  Arguments expect(int count) {
    return expect(count, count);
  }

  Arguments expect(int fewest, int most) {
    if (size() < fewest || size() > most) {
      String count =
          fewest == most
              ? "" + fewest
              : most == Integer.MAX_VALUE ? fewest + " or more" : fewest + " or " + most;
      throw new ExpressionException(
          function
              + " takes "
              + count
              + (most == 1 ? " argument" : " arguments")
              + ", not "
              + size()
              + ".");
    }
    return this;
  }

  Arguments expectAtLeast(int fewest) {
    return expect(fewest, Integer.MAX_VALUE);
  }

  /** Text counts as a double, as in Hive. */
  Term number(int position) {
    Term term = get(position);
    if (term instanceof Term.Null) {
      return Terms.cast(term, DataType.INT);
    }
    if (term.type().isText()) {
      return Terms.convert(term, DataType.DOUBLE);
    }
    return require(term.type().isNumeric(), position, "a number");
  }

  Term floating(int position) {
    return Terms.cast(number(position), DataType.DOUBLE);
  }

  Term integer(int position) {
    Term term = get(position);
    require(term instanceof Term.Null || term.type().isInteger(), position, "an integer");
    return Terms.cast(term, DataType.BIGINT);
  }

  Term text(int position) {
    return Terms.cast(get(position), DataType.STRING);
  }

  Term time(int position, DataType type) {
    Term term = get(position);
    require(term.type().isText() || Types.isTime(term.type()), position, "a date or a timestamp");
    return Terms.convert(term, type);
  }

  String constantText(int position) {
    if (Terms.constantOf(get(position)) instanceof String text) {
      return text;
    }
    throw wrong(position, "text in single quotes");
  }

  int constantInteger(int position, int lowest, int highest) {
    if (Terms.constantOf(get(position)) instanceof Long value
        && value >= lowest
        && value <= highest) {
      return value.intValue();
    }
    throw wrong(position, "a constant from " + lowest + " to " + highest);
  }

  private Term require(boolean met, int position, String wanted) {
    if (!met) {
      throw wrong(position, wanted);
    }
    return get(position);
  }

  private ExpressionException wrong(int position, String wanted) {
    Term term = get(position);
    return new ExpressionException(
        function
            + " needs "
            + wanted
            + " as argument "
            + (position + 1)
            + ", but has "
            + TermText.forMessage(term)
            + " of type "
            + term.type()
            + ".");
  }
}
