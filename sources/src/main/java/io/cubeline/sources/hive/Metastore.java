package io.cubeline.sources.hive;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.SiteFiles;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Hive's metastore, connected on first use. It is only read. */
public final class Metastore implements Closeable {
  private static final short NO_LIMIT = -1;
  private static final int PARTITIONS_PER_CALL = 300;

  private final HiveSettings settings;
  private final Configuration hadoop;
  private @Nullable IMetaStoreClient client;

  private interface Call<T> {
    T on(IMetaStoreClient client) throws TException;
  }

  public Metastore(HiveSettings settings, Configuration hadoop) {
    this.settings = settings;
    this.hadoop = hadoop;
  }

  /** Hadoop's configuration, with what a client of the target's metastore needs. */
  public static Configuration configuration(HiveSettings settings, Configuration hadoop) {
    Configuration configuration = new Configuration(hadoop);
    if (settings.conf() != null) {
      SiteFiles.add(configuration, "hive.conf", settings.conf(), "hive-site.xml");
      // HCatalog lays Hive's defaults over every file, and spares only what has been set.
      configuration.getValByRegex("^(hive|metastore)\\.").forEach(configuration::set);
    }
    String uris =
        requireNonNullElse(
            settings.metastore(), MetastoreConf.getVar(configuration, ConfVars.THRIFT_URIS));
    // With none, the client would try to run a metastore of its own in this process.
    if (!uris.matches("\\s*\\w+://.+")) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "The target names no metastore. Set hive.metastore, as in thrift://host:9083, or hive.metastore.uris in hive-site.xml.");
    }
    configuration.set(ConfVars.THRIFT_URIS.getVarname(), uris);
    configuration.set(ConfVars.THRIFT_URIS.getHiveName(), uris);
    return configuration;
  }

  String version() {
    return call(IMetaStoreClient::getServerVersion);
  }

  List<String> databases() {
    return call(IMetaStoreClient::getAllDatabases);
  }

  List<String> tables(String database) {
    return call(client -> client.getAllTables(database));
  }

  Optional<Table> table(String database, String name) {
    return call(
        client -> {
          try {
            return Optional.of(client.getTable(new GetTableRequest(database, name)));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  /** The URI of a table's folder, if there is such a table. */
  public Optional<String> location(String database, String name) {
    return table(database, name).map(table -> table.getSd().getLocation());
  }

  /** Without the partition keys. A SerDe such as Avro's may keep them outside the metastore. */
  List<FieldSchema> columns(Table table) {
    return table.getSd().getColsSize() > 0
        ? table.getSd().getCols()
        : call(client -> client.getFields(table.getDbName(), table.getTableName()));
  }

  /** Such as {@code dt=2024-03-01/hour=07}. */
  List<String> partitionNames(Table table) {
    return partitionNames(table, NO_LIMIT);
  }

  List<String> partitionNames(Table table, short most) {
    return call(client -> client.listPartitionNames(table.getDbName(), table.getTableName(), most));
  }

  /** Of those that have this value for the key at this position. */
  List<String> partitionNames(Table table, int key, String value) {
    List<String> wanted = new ArrayList<>(Collections.nCopies(key, ""));
    wanted.add(value);
    return call(
        client ->
            client.listPartitionNames(table.getDbName(), table.getTableName(), wanted, NO_LIMIT));
  }

  /**
   * Whether it can select partitions so. Not by an integer key, for one, if it lacks direct SQL.
   */
  boolean takesFilter(Table table, String filter) {
    return call(
        client -> {
          try {
            return client.getNumPartitionsByFilter(table.getDbName(), table.getTableName(), filter)
                > 0;
          } catch (MetaException e) {
            return false;
          }
        });
  }

  List<Partition> partitions(Table table, List<String> names) {
    List<Partition> partitions = new ArrayList<>();
    for (List<String> some : Lists.partition(names, PARTITIONS_PER_CALL)) {
      GetPartitionsByNamesRequest request =
          new GetPartitionsByNamesRequest(table.getDbName(), table.getTableName());
      request.setNames(some);
      partitions.addAll(call(client -> client.getPartitionsByNames(request)).getPartitions());
    }
    return partitions;
  }

  private <T> T call(Call<T> call) {
    try {
      if (client == null) {
        client = new HiveMetaStoreClient(configuration(settings, hadoop));
      }
      return call.on(client);
    } catch (TException e) {
      close();
      throw explain(e);
    }
  }

  private static CubelineException explain(TException failure) {
    String text = Throwables.getCausalChain(failure).toString();
    String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("").strip();
    if (text.contains("GSS initiate failed")
        || text.contains("Peer indicated failure")
        || text.contains("AccessControlException")
        || text.contains("Permission denied")) {
      return new CubelineException(
          ErrorCode.NOT_PERMITTED,
          "Hive's metastore does not permit this: "
              + reason
              + ". Check the target's login, and the permissions that docs/hive.md lists.",
          failure);
    }
    return new CubelineException(
        ErrorCode.UNAVAILABLE,
        "Hive's metastore does not answer: "
            + reason
            + ". Try again once it is up, or correct the target's hive.metastore.",
        failure);
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
      client = null;
    }
  }
}
