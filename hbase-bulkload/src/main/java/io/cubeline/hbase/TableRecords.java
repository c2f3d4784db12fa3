package io.cubeline.hbase;

import com.google.common.collect.Lists;
import io.cubeline.core.storage.CommitChain;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The tables that a segment has been loaded into, as a chain of commits beside its details. A table
 * is recorded only once it has been read back, and no name is used twice, so a reader never meets a
 * half-loaded one. A cluster has at most a few of them: the others were lost, or are elsewhere.
 */
public final class TableRecords {
  private final CommitChain<Loaded> chain;

  private record Loaded(String table) {}

  /** Those of the segment whose details are in this file. */
  public TableRecords(Warehouse warehouse, Path details) {
    Path folder = new Path(details.getParent(), "tables");
    this.chain = new CommitChain<>(warehouse.fileSystem(), folder, Loaded.class);
  }

  /** The tables' names, with their namespaces. */
  public List<String> newestFirst() throws IOException {
    return Lists.reverse(chain.after(0)).stream().map(Loaded::table).toList();
  }

  /**
   * Records a table, and returns false if another has been recorded meanwhile.
   *
   * @param known what {@link #newestFirst()} gave when the caller found that a table was needed
   */
  public boolean tryAdd(List<String> known, String table) throws IOException {
    return chain.tryCommit(known.size() + 1L, new Loaded(table));
  }
}
