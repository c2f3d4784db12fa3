package io.cubeline.expressions;

import io.cubeline.core.model.CubeModel;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Types;
import java.util.Locale;

/** Compares definitions by the day on which they put a source row. */
public final class PartitionDays {
  private PartitionDays() {}

  /**
   * Whether segments of the two can stand side by side, with each row in one of them. A column that
   * has changed its type, or is now cast to a date, still gives the same days.
   */
  public static boolean areAlike(CubeModel one, CubeModel other) {
    CubeModel.Partition first = one.partition();
    CubeModel.Partition second = other.partition();
    if (first == null || second == null) {
      return first == null && second == null;
    }
    return first.equals(second)
        || (originOf(one, first).equals(originOf(other, second)) && haveOneOrder(first, second));
  }

  private static String originOf(CubeModel cube, CubeModel.Partition partition) {
    Term term = new CubeTerms(cube).of(partition.expression());
    while (term.is(Op.CAST) && Types.isTime(term.type())) {
      term = term.arguments().get(0);
    }
    return TermText.identity(
        term, column -> TermText.quoteName(column.name().toLowerCase(Locale.ROOT)));
  }

  /** Formats that differ in more than their separators may read one value as two days. */
  private static boolean haveOneOrder(CubeModel.Partition first, CubeModel.Partition second) {
    String one = first.format();
    String other = second.format();
    return one == null
        || other == null
        || one.replaceAll("\\W", "").equals(other.replaceAll("\\W", ""));
  }
}
