package io.cubeline.core.measure;

import java.util.List;
import java.util.stream.Stream;

/** What the kinds of {@link MeasureColumn} share. */
final class Columns {
  private Columns() {}

  /** A column followed by the others, all as its own class. */
  static <T extends MeasureColumn> List<T> all(Class<T> kind, T first, List<MeasureColumn> others) {
    return Stream.concat(Stream.of(first), others.stream().map(kind::cast)).toList();
  }
}
