package io.cubeline.sources;

import io.cubeline.core.segment.SourceDay;
import io.cubeline.core.storage.StoredFile;
import java.util.List;

/**
 * A range's fact rows where they lie, for a cube that needs no flat table.
 *
 * @param chunks files in the warehouse, each of which describes a share of the rows
 * @param version the source's, which must still hold after each pass over the rows
 */
public record InPlaceRows(List<Chunk> chunks, long rows, String version) {
  public InPlaceRows {
    chunks = List.copyOf(chunks);
  }

  /**
   * What one reader takes at least.
   *
   * @param bytes of the table's files
   * @param fileSystems the roots of those that hold them, for which a job needs tokens
   */
  public record Chunk(StoredFile file, long bytes, List<String> fileSystems) {
    public Chunk {
      fileSystems = List.copyOf(fileSystems);
    }
  }

  /** The rows, with each day that has some, in order. */
  public record Planned(InPlaceRows rows, List<SourceDay> days) {
    public Planned {
      days = List.copyOf(days);
    }
  }

  public long bytes() {
    return chunks.stream().mapToLong(Chunk::bytes).sum();
  }
}
