package io.cubeline.sources.hive;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How a table's rows get their days. Hive works out each row's <em>label</em>, which is its day as
 * the table spells it, and never parses one: a range is a list of labels.
 */
final class Dating {
  private static final String ISO = "yyyy-MM-dd";

  private final String name;
  private final Term term;
  private final String pattern;
  private final DateTimeFormatter format;

  Dating(CubeModel.Partition partition, Term term) {
    this.name = partition.name();
    this.term = term;
    this.pattern = requireNonNullElse(partition.format(), ISO);
    this.format = DateTimeFormatter.ofPattern(pattern, Locale.US);
  }

  String name() {
    return name;
  }

  Term term() {
    return term;
  }

  boolean isTime() {
    return Types.isTime(term.type());
  }

  /** Text, which is NULL for a row of no day. */
  Term label() {
    Term text = Terms.cast(isTime() ? Terms.cast(term, DataType.DATE) : term, DataType.STRING);
    return term.type().isText() ? Functions.apply("nullif", text, Terms.text("")) : text;
  }

  String labelOf(LocalDate day) {
    return format.format(day);
  }

  /** Queries compare the value as it is written, so a day has one spelling only. */
  Optional<LocalDate> dayOf(String label) {
    try {
      return Optional.of(LocalDate.parse(label, format)).filter(day -> labelOf(day).equals(label));
    } catch (DateTimeException notADay) {
      return Optional.empty();
    }
  }

  /** A condition on the bare value, which Hive can push into a view or a file's index. */
  String within(DayRange range) {
    if (!isTime()) {
      return among(range.days().map(this::labelOf).toList());
    }
    String value = CubeSql.write(term);
    String from = value + " >= " + constant(range.from().toString());
    return range.to().equals(DayRange.ALL.to())
        ? from
        : "(" + from + " AND " + value + " < " + constant(range.to().plusDays(1).toString()) + ")";
  }

  String among(List<String> labels) {
    return labels.isEmpty()
        ? "false"
        : labels.stream()
            .map(this::constant)
            .collect(joining(", ", CubeSql.write(term) + " IN (", ")"));
  }

  String undated() {
    String value = CubeSql.write(term);
    // The metastore refuses to compare a partition key with ''.
    return value + " IS NULL" + (term.type().isText() ? " OR length(" + value + ") = 0" : "");
  }

  private String constant(String label) {
    return CubeSql.write(
        Terms.cast(Terms.text(label), term.type().isText() ? DataType.STRING : term.type()));
  }

  CubelineException notADay(HiveTable table, String label) {
    return new CubelineException(
        ErrorCode.BAD_DATA,
        lenientFormat(
            "In the table %s, the value '%s' of %s is not a day in the format %s. Correct it, or set the cube's partition_format.",
            table.name(), Ascii.truncate(label, 60, "…"), name, pattern));
  }
}
