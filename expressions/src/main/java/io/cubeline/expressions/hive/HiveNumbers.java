package io.cubeline.expressions.hive;

import static io.cubeline.expressions.hive.HiveCasts.as;
import static io.cubeline.expressions.hive.HiveSql.exact;
import static io.cubeline.expressions.hive.HiveSql.fill;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term.Call;
import java.util.List;

/** Arithmetic in HiveQL. */
final class HiveNumbers {
  private static final DataType WIDEST_WHOLE = DataType.decimal(DataType.MAX_PRECISION, 0);

  private HiveNumbers() {}

  static HiveSql write(Call call, List<String> parts) {
    DataType type = call.type();
    DataType given = call.argument(0).type();
    if (call.is(Op.ROUND)) {
      return round(given, type, parts.get(0), parts.get(1));
    }
    String template = template(call.op());
    if (given.isInteger()) {
      return ofIntegers(call, template, parts);
    }
    String value = as(fill(template, parts), type);
    if (type.isInteger()) {
      return new HiveSql(value, HiveCasts.outside(parts.get(0), given, type));
    }
    if (type.kind() != Kind.DECIMAL || type.precision() < DataType.MAX_PRECISION) {
      return exact(value);
    }
    String last = parts.get(parts.size() - 1);
    String defined = call.is(Op.DIVIDE) || call.is(Op.MOD) ? "<> 0" : "IS NOT NULL";
    return new HiveSql(
        value,
        fill("($0 IS NOT NULL AND $1 $2 AND $3 IS NULL)", parts.get(0), last, defined, value));
  }

  private static String template(Op op) {
    return switch (op) {
      case ADD -> "($0 + $1)";
      case SUBTRACT -> "($0 - $1)";
      case MULTIPLY -> "($0 * $1)";
      case DIVIDE -> "($0 / $1)";
      case MOD -> "($0 % $1)";
      case NEGATE -> "(- $0)";
      case SIGN -> "CASE WHEN $0 = CAST('NaN' AS DOUBLE) THEN 0D ELSE sign($0) END";
      // IEEE 754's corner cases, where Java alone gives NaN.
      case POWER ->
          "power($0, CASE WHEN abs($0) = 1D AND (abs($1) = "
              + HiveCasts.INFINITY
              + " OR ($0 = 1D AND $1 IS NOT NULL)) THEN 0D ELSE $1 END)";
      default -> op.spelling() + "($0)";
    };
  }

  private static HiveSql ofIntegers(Call call, String template, List<String> parts) {
    DataType type = call.type();
    String wide = fill(template, parts.stream().map(part -> as(part, DataType.BIGINT)).toList());
    if (call.is(Op.MOD)) {
      return exact(as(wide, type));
    }
    if (type.kind() != Kind.BIGINT) {
      return new HiveSql(as(wide, type), HiveCasts.outside(wide, DataType.BIGINT, type));
    }
    // A result that has wrapped around is at least 2^64 from the true one, which doubles come near.
    String near = fill(template, parts.stream().map(part -> as(part, DataType.DOUBLE)).toList());
    return new HiveSql(wide, fill("(abs(CAST($0 AS DOUBLE) - $1) > 1E18D)", wide, near));
  }

  private static HiveSql round(DataType given, DataType type, String number, String places) {
    if (given.isInteger()) {
      return HiveCasts.cast(
          fill("round($0, $1)", as(number, WIDEST_WHOLE), places), WIDEST_WHOLE, type);
    }
    // A float is rounded by the digits that it prints as, not by those of its double.
    String digits =
        given.kind() == Kind.FLOAT ? as(as(number, DataType.STRING), DataType.DOUBLE) : number;
    String value = as(fill("round($0, $1)", digits, places), type);
    return type.kind() == Kind.DECIMAL && type.precision() == DataType.MAX_PRECISION
        ? new HiveSql(value, fill("($0 IS NOT NULL AND $1 IS NULL)", number, value))
        : exact(value);
  }
}
