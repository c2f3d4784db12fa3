package io.cubeline.core.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Hive that holds the source tables.
 *
 * @param conf the folder of {@code hive-site.xml}
 * @param metastore its Thrift URIs, if not those of the site file
 * @param url HiveServer2's JDBC address, which may hold a password
 * @param database of a table that is named without one
 * @param databases from a name in cube files, in lower case, to the name here
 * @param workDatabase for the tables that a build makes for itself
 * @param inPlace whether jobs may read a table's files themselves
 * @param properties set in each session
 */
public record HiveSettings(
    @Nullable Path conf,
    @Nullable String metastore,
    Secret url,
    @Nullable String user,
    @Nullable Secret password,
    String database,
    Map<String, String> databases,
    String workDatabase,
    boolean inPlace,
    Map<String, String> properties) {
  public HiveSettings {
    checkArgument(conf != null || metastore != null, "the metastore is not named");
    databases = Map.copyOf(databases);
    properties = Map.copyOf(properties);
  }

  /** The database here of a table that a cube file names with this one, or with none. */
  public String databaseOf(@Nullable String written) {
    return written == null
        ? database
        : databases.getOrDefault(written.toLowerCase(Locale.ROOT), written);
  }

  /** With more session properties, which win over its own. */
  public HiveSettings with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return new HiveSettings(
        conf, metastore, url, user, password, database, databases, workDatabase, inPlace, all);
  }
}
