package io.cubeline.sources.hive;

import static com.google.common.base.Strings.lenientFormat;

import com.google.common.collect.Iterables;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.error.Spelling;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;

/** Finds the tables that cube files name. */
final class Tables {
  private static final Pattern USABLE =
      Pattern.compile(
          "boolean|(tiny|small|big)?int|float|double|date|timestamp|string|(decimal|varchar|char)(\\(.*\\))?");

  private final HiveSettings settings;
  private final Metastore metastore;

  Tables(HiveSettings settings, Metastore metastore) {
    this.settings = settings;
    this.metastore = metastore;
  }

  /** It has the name that was written, so that it is the same on every target. */
  TableSchema schema(Written name) {
    return schema(name.text().toLowerCase(Locale.ROOT), find(name.text(), name::error));
  }

  /** The table that a definition was bound to, which must still have those columns. */
  HiveTable of(TableSchema bound) {
    HiveTable table =
        find(bound.name(), message -> new CubelineException(ErrorCode.BAD_DEFINITION, message));
    List<Column> now = schema(bound.name(), table).columns();
    for (Column column : bound.columns()) {
      if (!now.contains(column)) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            lenientFormat(
                "The table %s no longer has the column '%s' of type %s. Run the build again from the step prepare.",
                table.name(), column.name(), column.type()));
      }
    }
    return table;
  }

  private HiveTable find(String written, Function<String, CubelineException> error) {
    int dot = written.indexOf('.');
    String database =
        settings.databaseOf(dot < 0 ? null : written.substring(0, dot)).toLowerCase(Locale.ROOT);
    String name = written.substring(dot + 1).toLowerCase(Locale.ROOT);
    return new HiveTable(
        metastore.table(database, name).orElseThrow(() -> error.apply(missing(database, name))));
  }

  private String missing(String database, String name) {
    List<String> databases = metastore.databases();
    if (!databases.contains(database)) {
      return "Hive has no database '"
          + database
          + "', in which the table '"
          + name
          + "' is looked for."
          + Spelling.hint(database, databases)
          + " The target's hive.database and hive.databases say where tables are.";
    }
    return "Hive's database "
        + database
        + " has no table '"
        + name
        + "'."
        + Spelling.hint(name, metastore.tables(database));
  }

  private TableSchema schema(String name, HiveTable table) {
    List<Column> columns = new ArrayList<>();
    Map<String, String> unusable = new HashMap<>();
    Table description = table.description();
    for (FieldSchema field :
        Iterables.concat(metastore.columns(description), description.getPartitionKeys())) {
      String type = field.getType().toLowerCase(Locale.ROOT);
      if (USABLE.matcher(type).matches()) {
        // Cast to text, a char loses its padding, and then compares as Hive compares chars.
        columns.add(
            new Column(field.getName(), DataType.parse(type.replaceFirst("^char", "varchar"))));
      } else {
        unusable.put(field.getName(), type);
      }
    }
    return new TableSchema(name, columns, unusable);
  }
}
