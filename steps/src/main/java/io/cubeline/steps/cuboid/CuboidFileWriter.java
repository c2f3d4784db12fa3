package io.cubeline.steps.cuboid;

import io.cubeline.core.block.EncodedBlock;
import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.segment.ShardId;
import io.cubeline.core.storage.Format;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.jobs.Task;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/** Writes a reducer's shards, one after another, as blocks that each have a checksum. */
final class CuboidFileWriter implements Closeable {
  /** The format version, the block's length and its checksum. */
  static final int HEADER_BYTES = 3 * Integer.BYTES;

  private final Task task;
  private final Path path;
  private final FSDataOutputStream out;
  private final ByteSink encoded = new ByteSink(1 << 16);
  private final Map<ShardId, Extent> extents = new LinkedHashMap<>();

  private record Extent(long offset, long length, long rows, long bytes, long setBytes) {
    Extent plus(Extent next) {
      return new Extent(
          offset,
          length + next.length,
          rows + next.rows,
          bytes + next.bytes,
          setBytes + next.setBytes);
    }
  }

  CuboidFileWriter(Task task) throws IOException {
    this.task = task;
    this.path = new Path(task.draftFolder(), task.name() + ".cuboids");
    this.out = task.warehouse().fileSystem().create(path, false);
  }

  /** A shard's blocks must come together, and in order. */
  void append(ShardId shard, EncodedBlock block) throws IOException {
    encoded.clear();
    block.write(encoded);
    long offset = out.getPos();
    out.writeInt(Format.VERSION);
    out.writeInt(encoded.size());
    out.writeInt(Format.checksum(encoded.array(), 0, encoded.size()));
    out.write(encoded.array(), 0, encoded.size());
    int bytes = block.cells().get(0).length;
    extents.merge(
        shard,
        new Extent(offset, out.getPos() - offset, block.rows(), bytes, block.bytes() - bytes),
        Extent::plus);
  }

  List<Section> finish() throws IOException {
    out.close();
    StoredFile file = task.output(path);
    List<Section> sections = new ArrayList<>();
    extents.forEach(
        (shard, at) ->
            sections.add(
                new Section(shard, file, at.offset, at.length, at.rows, at.bytes, at.setBytes)));
    return sections;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
