package io.cubeline.sources.files;

import static io.cubeline.sources.files.Shape.BOOLEAN;
import static io.cubeline.sources.files.Shape.COMMA_AMBIGUOUS;
import static io.cubeline.sources.files.Shape.COMMA_FRACTION;
import static io.cubeline.sources.files.Shape.COMMA_GROUPED_FRACTION;
import static io.cubeline.sources.files.Shape.COMMA_GROUPED_WHOLE;
import static io.cubeline.sources.files.Shape.DATE;
import static io.cubeline.sources.files.Shape.DAY_FIRST;
import static io.cubeline.sources.files.Shape.DAY_OR_MONTH_FIRST;
import static io.cubeline.sources.files.Shape.MONTH_FIRST;
import static io.cubeline.sources.files.Shape.NOT_FINITE;
import static io.cubeline.sources.files.Shape.POINT_AMBIGUOUS;
import static io.cubeline.sources.files.Shape.POINT_FRACTION;
import static io.cubeline.sources.files.Shape.POINT_GROUPED_FRACTION;
import static io.cubeline.sources.files.Shape.POINT_GROUPED_WHOLE;
import static io.cubeline.sources.files.Shape.SHORT_YEAR;
import static io.cubeline.sources.files.Shape.TIMED;
import static io.cubeline.sources.files.Shape.WHOLE;

/** The shapes that a column's values have. */
record Shapes(int bits) {
  static final Shapes NONE = new Shapes(0);
  static final Shapes BOOLEANS = of(BOOLEAN);
  static final Shapes WHOLE_NUMBERS = of(WHOLE, COMMA_GROUPED_WHOLE, POINT_GROUPED_WHOLE);
  static final Shapes FRACTIONS =
      of(POINT_FRACTION, COMMA_FRACTION, COMMA_GROUPED_FRACTION, POINT_GROUPED_FRACTION);
  static final Shapes NUMBERS =
      WHOLE_NUMBERS.plus(FRACTIONS).plus(of(POINT_AMBIGUOUS, COMMA_AMBIGUOUS, NOT_FINITE));
  static final Shapes DATES =
      of(DATE, DAY_FIRST, MONTH_FIRST, DAY_OR_MONTH_FIRST, SHORT_YEAR, TIMED);

  static Shapes of(Shape... shapes) {
    int bits = 0;
    for (Shape shape : shapes) {
      bits |= shape.bit();
    }
    return new Shapes(bits);
  }

  Shapes plus(Shapes other) {
    return new Shapes(bits | other.bits);
  }

  boolean isEmpty() {
    return bits == 0;
  }

  boolean hasAny(Shape... shapes) {
    return overlaps(of(shapes));
  }

  boolean overlaps(Shapes other) {
    return (bits & other.bits) != 0;
  }

  boolean areAll(Shapes allowed) {
    return (bits & ~allowed.bits) == 0;
  }

  /** Whether it has words and nothing else, so that more of it would tell nothing. */
  boolean areWords() {
    return areText() && !overlaps(NUMBERS.plus(DATES));
  }

  /** Whether no further value could make the column anything but text. */
  boolean areText() {
    return !areAll(NUMBERS) && !areAll(DATES) && !areAll(BOOLEANS);
  }
}
