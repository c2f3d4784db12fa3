package io.cubeline.hbase.cluster;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cubeline.core.cluster.HBaseSettings;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The HBase cluster of a target. It connects on first use, and several threads may use it. */
public final class HBaseCluster implements Closeable {
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(30);

  /** After an outage is seen, calls fail at once for this long, and do not each wait to see it. */
  private static final Duration OUTAGE_REMEMBERED = Duration.ofSeconds(30);

  private final HBaseSettings settings;
  private final Configuration configuration;
  private volatile @Nullable CompletableFuture<Connection> connection;
  private volatile @Nullable Outage outage;

  private record Outage(CubelineException failure, long seenAtNanos) {
    boolean isRecent() {
      return System.nanoTime() - seenAtNanos < OUTAGE_REMEMBERED.toNanos();
    }
  }

  /** Some work on HBase. */
  @FunctionalInterface
  public interface Call<T> {
    T run(Connection connection) throws IOException;
  }

  public HBaseCluster(Configuration buildCluster, HBaseSettings settings) {
    this.settings = settings;
    this.configuration = ClientSettings.of(buildCluster, settings);
  }

  public String namespace() {
    return settings.namespace();
  }

  public Configuration configuration() {
    return configuration;
  }

  public Staging staging() {
    return new Staging(configuration, settings);
  }

  /**
   * Runs a call, and turns its failure into {@code NOT_PERMITTED} or {@code UNAVAILABLE}.
   *
   * @param action what it does, as in "create the table t"
   */
  public <T> T call(String action, Call<T> call) throws InterruptedIOException {
    Outage known = outage;
    if (known != null && known.isRecent()) {
      throw new CubelineException(ErrorCode.UNAVAILABLE, known.failure.getMessage(), known.failure);
    }
    try {
      return call.run(connecting().get(TIME_TO_CONNECT.toSeconds(), TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Stopped while connecting to HBase");
    } catch (ExecutionException | TimeoutException e) {
      throw failed("be reached", e);
    } catch (IOException | UncheckedIOException e) {
      throw failed(action, e);
    }
  }

  private CubelineException failed(String action, Exception cause) {
    CubelineException failure =
        Failures.explain(
            cause,
            "HBase at " + address(),
            action,
            "Check the login, and have the user granted the namespace, as with: grant 'USER',"
                + " 'RWC', '@"
                + namespace()
                + "'",
            "Check that HBase and its ZooKeeper are up, and that the target's 'hbase' names them."
                + " Then try again.");
    if (failure.code() == ErrorCode.UNAVAILABLE) {
      outage = new Outage(failure, System.nanoTime());
    }
    return failure;
  }

  private String address() {
    String quorum = configuration.get(HConstants.ZOOKEEPER_QUORUM);
    return quorum.contains(":")
        ? quorum
        : quorum + ":" + configuration.get(HConstants.ZOOKEEPER_CLIENT_PORT);
  }

  /** It connects on a thread of its own, since the client's time-outs multiply. */
  private synchronized CompletableFuture<Connection> connecting() {
    CompletableFuture<Connection> current = connection;
    if (current == null || current.isCompletedExceptionally()) {
      var threads = new ThreadFactoryBuilder().setDaemon(true).setNameFormat("hbase-connect");
      current =
          CompletableFuture.supplyAsync(
              this::connect, task -> threads.build().newThread(task).start());
      connection = current;
    }
    return current;
  }

  private Connection connect() {
    Connection made = null;
    try {
      made = ConnectionFactory.createConnection(configuration);
      // A connection is made even if nothing answers. Locating fails sooner than reading, which
      // retries.
      try (RegionLocator locator = made.getRegionLocator(TableName.META_TABLE_NAME);
          Table meta = made.getTable(TableName.META_TABLE_NAME)) {
        locator.getRegionLocation(HConstants.EMPTY_START_ROW);
        meta.exists(new Get(new byte[1]));
      }
      return made;
    } catch (IOException e) {
      IOUtils.closeStream(made);
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    CompletableFuture<Connection> current = connection;
    connection = null;
    if (current != null) {
      var unused = current.thenAccept(IOUtils::closeStream);
    }
  }
}
