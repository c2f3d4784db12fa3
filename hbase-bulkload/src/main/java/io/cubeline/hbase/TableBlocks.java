package io.cubeline.hbase;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.ShardId;
import io.cubeline.hbase.cluster.HBaseCluster;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.jspecify.annotations.Nullable;

/**
 * A shard's blocks in an HBase table.
 *
 * <p>Where a range ends is known only once its last block is seen, so a scan has no stop row but
 * the shard's. Rows are fetched a few at a time instead: more while they are read through, and
 * fewer once some are skipped. Each fetch is a scan of its own, which leaves no lease on the server
 * to run out while a slow reader catches up.
 */
final class TableBlocks implements Blocks {
  private static final int FEWEST_ROWS = 2;
  private static final int MOST_ROWS = 32;
  private static final long MOST_BYTES = 2 << 20;

  private final HBaseCluster cluster;
  private final String table;
  private final Region region;
  private final ShardId shard;
  private final List<Integer> cells;
  private final Deque<Result> fetched = new ArrayDeque<>();

  /** Where the next row would be if none is skipped. */
  private byte[] expected = {};

  private int rows = FEWEST_ROWS;
  private boolean fetchedAll;
  private boolean sawRows;

  private record Batch(List<Result> rows, boolean isLast) {}

  TableBlocks(
      HBaseCluster cluster, String table, Region region, ShardId shard, List<Integer> cells) {
    this.cluster = cluster;
    this.table = table;
    this.region = region;
    this.shard = shard;
    this.cells = cells;
  }

  /** Whether the table holds the region's files. Each is loaded whole or not at all. */
  static boolean isLoaded(HBaseCluster cluster, String table, Region region) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(CellLayout.start(region.first()))
            .withStopRow(CellLayout.end(region.first()))
            .addFamily(CellLayout.BLOCK_FAMILY)
            .setFilter(new KeyOnlyFilter())
            .setOneRowLimit();
    return read(cluster, table, scan).filter(batch -> !batch.rows.isEmpty()).isPresent();
  }

  @Override
  public @Nullable Block atOrAfter(byte[] rowKey) throws IOException {
    try {
      Result row = take(rowKey);
      if (row != null) {
        Block block = join(row);
        expected = CellLayout.after(block.rowKey());
        return block;
      }
      // A table that was emptied must not pass for a shard without such keys.
      if (!sawRows && !isLoaded(cluster, table, region)) {
        throw new NotServedException(table);
      }
      return null;
    } catch (CubelineException e) {
      if (e.code() == ErrorCode.UNAVAILABLE) {
        throw new NotServedException(e);
      }
      throw e;
    }
  }

  private Block join(Result first) throws IOException {
    Map<Integer, List<byte[]>> chunks = new HashMap<>();
    List<Integer> unfinished = cells;
    for (int number = 0; !unfinished.isEmpty(); number++) {
      byte[] rowKey = CellLayout.chunkRowKey(first.getRow(), number);
      expected = rowKey;
      Result row = number == 0 ? first : take(rowKey);
      List<Integer> goingOn = new ArrayList<>();
      for (int cell : unfinished) {
        byte[] chunk =
            row == null || !Arrays.equals(row.getRow(), rowKey)
                ? null
                : row.getValue(CellLayout.family(cell), CellLayout.qualifier(cell));
        if (chunk == null) {
          throw new NotServedException(table);
        }
        chunks.computeIfAbsent(cell, unused -> new ArrayList<>()).add(chunk);
        if (chunk.length == CellLayout.CHUNK_BYTES) {
          goingOn.add(cell);
        }
      }
      unfinished = goingOn;
    }
    return new Block(first.getRow(), cell -> concat(requireNonNull(chunks.get(cell))));
  }

  private static byte[] concat(List<byte[]> chunks) {
    return chunks.size() == 1
        ? chunks.get(0)
        : com.google.common.primitives.Bytes.concat(chunks.toArray(byte[][]::new));
  }

  /** Removes and returns the first row that is not below the key. */
  private @Nullable Result take(byte[] rowKey) throws IOException {
    while (!fetched.isEmpty() && Arrays.compareUnsigned(fetched.element().getRow(), rowKey) < 0) {
      fetched.remove();
    }
    if (fetched.isEmpty() && !fetchedAll) {
      rows = Arrays.equals(rowKey, expected) ? Math.min(MOST_ROWS, 4 * rows) : FEWEST_ROWS;
      Batch batch =
          read(cluster, table, scanFrom(rowKey)).orElseThrow(() -> new NotServedException(table));
      fetched.addAll(batch.rows);
      fetchedAll = batch.isLast;
      sawRows |= !fetched.isEmpty();
    }
    return fetched.poll();
  }

  private Scan scanFrom(byte[] rowKey) {
    Scan scan = new Scan().withStartRow(rowKey).withStopRow(CellLayout.end(shard)).setLimit(rows);
    cells.forEach(cell -> scan.addColumn(CellLayout.family(cell), CellLayout.qualifier(cell)));
    return scan;
  }

  /** Returns nothing if the table is gone or disabled. */
  private static Optional<Batch> read(HBaseCluster cluster, String name, Scan scan)
      throws IOException {
    scan.setReadType(Scan.ReadType.PREAD).setMaxResultSize(MOST_BYTES);
    return cluster.call(
        "read the table " + name,
        connection -> {
          try (Table table = connection.getTable(TableName.valueOf(name));
              ResultScanner scanner = table.getScanner(scan)) {
            List<Result> rows = new ArrayList<>();
            for (long bytes = 0; rows.size() < scan.getLimit() && bytes < MOST_BYTES; ) {
              Result row = scanner.next();
              if (row == null) {
                return Optional.of(new Batch(rows, true));
              }
              rows.add(row);
              bytes += Result.getTotalSizeOfCells(row);
            }
            return Optional.of(new Batch(rows, false));
          } catch (TableNotFoundException
              | TableNotEnabledException
              | NoSuchColumnFamilyException e) {
            return Optional.empty();
          }
        });
  }
}
