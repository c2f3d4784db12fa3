package io.cubeline.query.scan;

import io.cubeline.core.model.TableSchema;
import io.cubeline.core.storage.ParquetFile;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Types;
import io.cubeline.expressions.term.Values;
import io.cubeline.query.exec.Projection;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The join keys of a lookup's snapshot, each with what the join's condition needs of its rows. */
final class SnapshotKeys {
  /** Stands for the rows of a key where no column of them is needed. */
  private static final List<@Nullable Object[]> ANY_ROW =
      List.<@Nullable Object[]>of(new Object[0]);

  private final Map<List<Object>, List<@Nullable Object[]>> rowsByKey = new HashMap<>();

  private SnapshotKeys() {}

  static SnapshotKeys read(Warehouse warehouse, List<ParquetFile> files, CuboidQuery.Lookup lookup)
      throws IOException {
    SnapshotKeys keys = new SnapshotKeys();
    for (ParquetFile file : files) {
      var input =
          HadoopInputFile.fromPath(warehouse.locate(file.file()), warehouse.configuration());
      var options = HadoopReadOptions.builder(warehouse.configuration()).build();
      try (ParquetFileReader reader = ParquetFileReader.open(input, options)) {
        keys.readFile(reader, lookup);
      }
    }
    return keys;
  }

  /** Tells, from a row of this many dimensions, whether it has a match. */
  Predicate<@Nullable Object[]> matcher(CuboidQuery.Lookup lookup, int width) {
    Projection values = new Projection(lookup.values());
    List<Term.Column> tested = lookup.tested();
    Evaluator condition =
        Evaluator.of(
            lookup
                .condition()
                .replace(
                    part ->
                        part instanceof Term.Column column
                            ? new Term.Field(width + tested.indexOf(column), column.type())
                            : null));
    return dimensions -> {
      @Nullable Object[] pair = Arrays.copyOf(dimensions, width + tested.size());
      for (@Nullable Object[] row :
          rowsByKey.getOrDefault(keyOf(lookup, values.of(dimensions)), List.of())) {
        System.arraycopy(row, 0, pair, width, row.length);
        if (condition.holds(pair)) {
          return true;
        }
      }
      return false;
    };
  }

  private void readFile(ParquetFileReader reader, CuboidQuery.Lookup lookup) throws IOException {
    MessageType all = reader.getFileMetaData().getSchema();
    List<Term.Column> tested = lookup.tested();
    // By position, as not every engine can write every name into Parquet.
    List<String> names = lookup.table().columns().stream().map(TableSchema.Column::name).toList();
    Function<Term.Column, Type> stored = column -> all.getType(names.indexOf(column.name()));
    List<String> keyFields = lookup.columns().stream().map(stored).map(Type::getName).toList();
    List<String> testedFields = tested.stream().map(stored).map(Type::getName).toList();
    MessageType wanted =
        new MessageType(
            all.getName(),
            Stream.concat(lookup.columns().stream(), tested.stream())
                .map(stored)
                .distinct()
                .toList());
    reader.setRequestedSchema(wanted);
    for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
      RecordReader<Group> records =
          new ColumnIOFactory()
              .getColumnIO(wanted)
              .getRecordReader(pages, new GroupRecordConverter(wanted));
      for (long left = pages.getRowCount(); left > 0; left--) {
        Group record = records.read();
        List<Object> key = keyOf(lookup, values(record, keyFields, lookup.columns()));
        if (key != null && tested.isEmpty()) {
          rowsByKey.put(key, ANY_ROW);
        } else if (key != null) {
          rowsByKey
              .computeIfAbsent(key, any -> new ArrayList<>(1))
              .add(values(record, testedFields, tested));
        }
      }
    }
  }

  private static @Nullable Object[] values(
      Group record, List<String> fields, List<Term.Column> columns) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(record, fields.get(i), columns.get(i).type());
    }
    return values;
  }

  private static @Nullable Object value(Group record, String name, DataType type) {
    if (record.getFieldRepetitionCount(name) == 0) {
      return null;
    }
    return switch (record.getType().getType(name).asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> record.getBoolean(name, 0);
      case INT32 -> ValueCodec.fromLong(type, record.getInteger(name, 0));
      case INT64 -> ValueCodec.fromLong(type, record.getLong(name, 0));
      case FLOAT -> record.getFloat(name, 0);
      case DOUBLE -> record.getDouble(name, 0);
      default ->
          type.isText()
              ? record.getString(name, 0)
              : new BigDecimal(new BigInteger(record.getBinary(name, 0).getBytes()), type.scale());
    };
  }

  /**
   * The values of either side of the join, in a form that is equal for both where they match. Null
   * if one is NULL, which matches nothing.
   */
  private static @Nullable List<Object> keyOf(
      CuboidQuery.Lookup lookup, @Nullable Object[] values) {
    List<Object> key = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value == null) {
        return null;
      }
      DataType common =
          Types.common(lookup.columns().get(i).type(), lookup.values().get(i).type()).orElseThrow();
      key.add(
          common.kind() == DataType.Kind.DECIMAL
              ? Values.decimal(value).stripTrailingZeros()
              : Values.key(Casts.cast(value, common)));
    }
    return key;
  }
}
