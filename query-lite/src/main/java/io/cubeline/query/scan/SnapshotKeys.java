package io.cubeline.query.scan;

import io.cubeline.core.storage.ParquetFile;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Types;
import io.cubeline.expressions.term.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads the join keys of a lookup's snapshot. */
final class SnapshotKeys {
  private SnapshotKeys() {}

  /** Each row's key, as {@link #keyOf} gives it. */
  static Set<List<Object>> read(
      Warehouse warehouse, List<ParquetFile> files, CuboidQuery.Lookup lookup) throws IOException {
    Set<List<Object>> keys = new HashSet<>();
    for (ParquetFile file : files) {
      var input =
          HadoopInputFile.fromPath(warehouse.locate(file.file()), warehouse.configuration());
      var options = HadoopReadOptions.builder(warehouse.configuration()).build();
      try (ParquetFileReader reader = ParquetFileReader.open(input, options)) {
        readFile(reader, lookup, keys);
      }
    }
    return keys;
  }

  private static void readFile(
      ParquetFileReader reader, CuboidQuery.Lookup lookup, Set<List<Object>> keys)
      throws IOException {
    MessageType all = reader.getFileMetaData().getSchema();
    List<Term.Column> columns = lookup.columns();
    MessageType wanted =
        new MessageType(
            all.getName(), columns.stream().map(c -> all.getType(c.name())).distinct().toList());
    reader.setRequestedSchema(wanted);
    for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
      RecordReader<Group> records =
          new ColumnIOFactory()
              .getColumnIO(wanted)
              .getRecordReader(pages, new GroupRecordConverter(wanted));
      for (long left = pages.getRowCount(); left > 0; left--) {
        Group record = records.read();
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
          values[i] = value(record, columns.get(i).name(), columns.get(i).type());
        }
        List<Object> key = keyOf(lookup, values);
        if (key != null) {
          keys.add(key);
        }
      }
    }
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
  static @Nullable List<Object> keyOf(CuboidQuery.Lookup lookup, @Nullable Object[] values) {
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
