package io.cubeline.sources.files;

import io.cubeline.core.definition.FileTable.DeclaredColumn;
import io.cubeline.core.definition.FileTable.Format;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.type.DataType;
import io.cubeline.sources.files.FileLayout.Field;
import io.cubeline.sources.files.Notation.Mark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds a table's columns and their types. It reads the files that come first by name, which stay
 * the same as days are added, and never those of a build's range.
 */
final class SchemaInference {
  private static final int SAMPLE_FILES = 8;
  private static final long SAMPLE_BYTES = 64L << 20;

  /** How many times as much is read for a column in which the sample has no value. */
  private static final int SEARCH = 4;

  private final SourceTable table;
  private final List<String> names = new ArrayList<>();
  private final Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> unsupported = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, DataType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private SchemaInference(SourceTable table) {
    this.table = table;
  }

  static TableSchema of(SourceTable table) throws IOException {
    return new SchemaInference(table).infer();
  }

  private TableSchema infer() throws IOException {
    List<DataFile> files = table.files();
    List<DataFile> read = new ArrayList<>();
    long bytes = 0;
    for (DataFile file : files) {
      boolean inSample = read.size() < SAMPLE_FILES && bytes < SAMPLE_BYTES;
      boolean searching = read.size() < SEARCH * SAMPLE_FILES && bytes < SEARCH * SAMPLE_BYTES;
      if (!inSample && !(searching && names.stream().anyMatch(this::isOpen))) {
        break;
      }
      if (!table.layout(file).fields().isEmpty()) {
        learn(file, inSample);
        read.add(file);
        bytes += file.size();
      }
    }
    if (read.isEmpty() && table.definition().header()) {
      throw table
          .definition()
          .path()
          .place()
          .error(
              ErrorCode.SOURCE_NOT_READY,
              "The table '"
                  + table.name()
                  + "' has no columns yet: "
                  + files.get(0).name()
                  + " is empty.");
    }
    for (DeclaredColumn declared : table.definition().columns()) {
      String name = declared.name().text();
      if (seen.add(name)) {
        if (!read.isEmpty()) {
          checkAddedLater(declared, read.get(0), files);
        }
        names.add(name);
      }
    }
    return new TableSchema(
        table.name(), names.stream().flatMap(name -> column(name).stream()).toList());
  }

  private boolean isOpen(String name) {
    return !table.declares(name) && !types.containsKey(name) && !unsupported.contains(name);
  }

  private void learn(DataFile file, boolean inSample) throws IOException {
    FileLayout layout = table.layout(file);
    for (int i = 0; i < layout.fields().size(); i++) {
      Field field = layout.fields().get(i);
      String name = field.name();
      if (inSample && !name.isEmpty() && seen.add(name)) {
        names.add(name);
      }
      DataType known = types.get(name);
      if (table.declares(name) || (known != null && (!inSample || known.isText()))) {
        continue;
      }
      if (!field.shapes().areText()) {
        field = table.wholeLayout(file).fields().get(i);
      }
      if (!field.shapes().isEmpty()) {
        Optional<DataType> type = typeOf(file, field);
        if (type.isEmpty()) {
          unsupported.add(name);
        } else if (known == null || isId(field.shapes())) {
          types.put(name, type.get());
        } else {
          types.put(name, widen(known, type.get()));
        }
      }
    }
  }

  private static boolean isId(Shapes shapes) {
    return shapes.hasAny(Shape.ZERO_LED) && shapes.areAll(Shapes.of(Shape.ZERO_LED, Shape.WHOLE));
  }

  private Optional<DataType> typeOf(DataFile file, Field field) throws IOException {
    Shapes shapes = field.shapes();
    if (table.formatOf(file) == Format.PARQUET && !field.inFolder()) {
      return ParquetFormat.typeOf(field.storedType());
    }
    if (shapes.hasAny(Shape.NESTED)) {
      return Optional.empty();
    }
    if (shapes.areText() || shapes.equals(Shapes.of(Shape.NOT_FINITE))) {
      return Optional.of(DataType.STRING);
    }
    if (shapes.areAll(Shapes.BOOLEANS)) {
      return Optional.of(DataType.BOOLEAN);
    }
    if (shapes.areAll(Shapes.DATES)) {
      return Optional.of(shapes.hasAny(Shape.TIMED) ? DataType.TIMESTAMP : DataType.DATE);
    }
    Notation notation = table.notation(file, new Column(field.name(), DataType.DOUBLE));
    boolean fractional =
        shapes.overlaps(Shapes.FRACTIONS)
            || shapes.hasAny(Shape.NOT_FINITE)
            || (shapes.hasAny(Shape.POINT_AMBIGUOUS) && notation.point() != Mark.THOUSANDS)
            || (shapes.hasAny(Shape.COMMA_AMBIGUOUS) && notation.comma() != Mark.THOUSANDS);
    return Optional.of(fractional ? DataType.DOUBLE : DataType.BIGINT);
  }

  /**
   * A type for the values of both. If there is none the earlier stands, so that a bad value in a
   * new file is reported with its line, rather than turning the column into text.
   */
  private static DataType widen(DataType earlier, DataType later) {
    if (earlier.equals(later)) {
      return earlier;
    }
    if (Notation.isTemporal(earlier) && Notation.isTemporal(later)) {
      return DataType.TIMESTAMP;
    }
    if (!earlier.isNumeric() || !later.isNumeric()) {
      return earlier;
    }
    if (earlier.isFloating() || later.isFloating()) {
      return DataType.DOUBLE;
    }
    if (earlier.isInteger() && later.isInteger()) {
      return earlier.kind().compareTo(later.kind()) > 0 ? earlier : later;
    }
    int scale = Math.max(earlier.scale(), later.scale());
    int units = Math.max(units(earlier), units(later));
    return DataType.decimal(Math.min(DataType.MAX_PRECISION, units + scale), scale);
  }

  private static int units(DataType type) {
    return type.isInteger() ? DataType.LONG_PRECISION + 1 : type.precision() - type.scale();
  }

  /** A declared column that the first files lack must be in one of the last. */
  private void checkAddedLater(DeclaredColumn declared, DataFile first, List<DataFile> files)
      throws IOException {
    String name = declared.name().text();
    for (int i = files.size() - 1; i >= Math.max(0, files.size() - SAMPLE_FILES); i--) {
      if (!table.layout(files.get(i)).positionsOf(name).isEmpty()) {
        return;
      }
    }
    throw declared.name().error(first.name() + ": " + table.lacks(name, table.layout(first)));
  }

  private Optional<Column> column(String name) {
    for (DeclaredColumn declared : table.definition().columns()) {
      if (declared.name().text().equalsIgnoreCase(name)) {
        return Optional.of(new Column(declared.name().text(), declared.type()));
      }
    }
    return unsupported.contains(name)
        ? Optional.empty()
        : Optional.of(new Column(name, types.getOrDefault(name, DataType.STRING)));
  }
}
