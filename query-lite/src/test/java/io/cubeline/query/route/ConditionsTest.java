package io.cubeline.query.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.syntax.Parser;
import io.cubeline.expressions.syntax.TermReader;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.Term;
import io.cubeline.query.scan.ValueSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
  private static final List<Long> VALUES = Arrays.asList(null, -1L, 0L, 1L, 2L, 3L, 4L);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a > 5                  | a > 0                | true
          a > 0                  | a > 5                | false
          a = 1 AND b = 2        | 2 = b                | true
          a IN (1, 2)            | a <> 3               | true
          a <> 3                 | a IS NOT NULL        | true
          a NOT IN (1, 2)        | a <> 2               | true
          a = 1 OR a IS NULL     | a <> 3               | false
          a = 1                  | a NOT IN (2, NULL)   | false
          a = 1 OR b = 2         | b > 0 OR a > 0       | true
          a = 1 OR b = 2         | a = 1                | false
          a + b > 1              | 1 < b + a            | true
          """)
  void provesImplications(String premise, String conclusion, boolean follows) {
    assertThat(Conditions.implies(read(premise), read(conclusion))).isEqualTo(follows);
  }

  /** Whatever is proved of random conditions must hold for every row. */
  @Test
  void provesNothingFalse() {
    Random random = new Random(11);
    int implications = 0;
    for (int trial = 0; trial < 1500; trial++) {
      String first = condition(random, 2);
      String second = condition(random, 1);
      Term premise = read(first);
      boolean implied = Conditions.implies(premise, read(second));
      boolean rejects = Conditions.rejectsNulls(premise, column -> column.name().equals("a"));
      ValueSet set = ValueSet.of(premise, read("a"));
      Evaluator holds = evaluator(premise);
      Evaluator follows = evaluator(read(second));
      implications += implied ? 1 : 0;
      for (Object[] row : rows()) {
        boolean inSet =
            row[0] == null ? set.hasNull() : set.ranges().contains(new ValueSet.Point(row[0]));
        if (holds.holds(row)) {
          assertThat(!implied || follows.holds(row)).as("%s implies %s", first, second).isTrue();
          assertThat(rejects && row[0] == null).as("%s rejects NULL", first).isFalse();
          assertThat(inSet).as("%s holds for %s", first, row[0]).isTrue();
        } else {
          assertThat(set.exact() && inSet).as("%s fails for %s", first, row[0]).isFalse();
        }
      }
    }
    assertThat(implications).isGreaterThan(100);
  }

  private static List<Object[]> rows() {
    List<Object[]> rows = new ArrayList<>();
    VALUES.forEach(a -> VALUES.forEach(b -> rows.add(new Object[] {a, b})));
    return rows;
  }

  private static String condition(Random random, int depth) {
    String column = pick(random, "a", "a", "a", "b", "CAST(a AS bigint)", "coalesce(a, 1)");
    String not = pick(random, "", " NOT");
    return switch (random.nextInt(depth == 0 ? 4 : 8)) {
      case 0 -> column + " IS" + not + " NULL";
      case 1 -> column + not + " IN (" + operand(random) + ", " + operand(random) + ")";
      case 2, 3 ->
          column + pick(random, " = ", " <> ", " < ", " <= ", " > ", " >= ") + operand(random);
      case 4 -> "NOT (" + condition(random, depth - 1) + ")";
      default ->
          "("
              + condition(random, depth - 1)
              + pick(random, " AND ", " OR ")
              + condition(random, depth - 1)
              + ")";
    };
  }

  private static String operand(Random random) {
    return pick(random, "0", "1", "2", "3", "1.5", "NULL", "b");
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Term read(String sql) {
    return new TermReader(name -> new Term.Column("t", name.get(0), DataType.INT))
        .read(new Parser(1000, 20).expression(sql));
  }

  private static Evaluator evaluator(Term condition) {
    return Evaluator.of(
        condition.replace(
            part ->
                part instanceof Term.Column column
                    ? new Term.Field(column.name().equals("a") ? 0 : 1, column.type())
                    : null));
  }
}
