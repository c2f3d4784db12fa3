package io.cubeline.steps.cuboid;

import io.cubeline.core.block.EncodedBlock;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.storage.Format;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.jobs.PlannedInputFormat;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads sections of cuboid files, block by block. */
public final class CuboidInputFormat
    extends PlannedInputFormat<CuboidInputFormat.Split, CuboidInputFormat.Block> {

  /**
   * One pass over a section.
   *
   * @param target the cuboid that the pass serves: a child, or the section's own
   */
  public record Pass(Section section, long target) {}

  /** One mapper's passes, in order. */
  public record Split(List<Pass> passes) {}

  /** A block, and the pass that read it. */
  public record Block(Pass pass, EncodedBlock encoded) {}

  @Override
  protected Class<Split> splitType() {
    return Split.class;
  }

  @Override
  protected Reader<Block> open(Warehouse warehouse, Split split) {
    return new SplitReader(warehouse, split.passes);
  }

  private static final class SplitReader implements Reader<Block> {
    private final Warehouse warehouse;
    private final List<Pass> passes;
    private final long length;
    private long read;
    private int current;
    private long readOfCurrent;
    private @Nullable FSDataInputStream in;

    SplitReader(Warehouse warehouse, List<Pass> passes) {
      this.warehouse = warehouse;
      this.passes = passes;
      this.length = passes.stream().mapToLong(pass -> pass.section.length()).sum();
    }

    @Override
    public @Nullable Block next() throws IOException {
      if (current == passes.size()) {
        return null;
      }
      Pass pass = passes.get(current);
      if (in == null) {
        in = warehouse.open(pass.section.file());
        in.seek(pass.section.offset());
      }
      byte[] block = readBlock(in, pass.section);
      readOfCurrent += CuboidFileWriter.HEADER_BYTES + block.length;
      read += CuboidFileWriter.HEADER_BYTES + block.length;
      if (readOfCurrent == pass.section.length()) {
        close();
        current++;
        readOfCurrent = 0;
      }
      return new Block(pass, EncodedBlock.read(new ByteSource(block)));
    }

    private byte[] readBlock(FSDataInputStream from, Section section) throws IOException {
      Path path = warehouse.resolve(section.file().path());
      Format.checkVersion(path, from.readInt());
      int size = from.readInt();
      int checksum = from.readInt();
      if (size <= 0 || size > section.length() - readOfCurrent - CuboidFileWriter.HEADER_BYTES) {
        throw Format.damaged(path, "a block lies outside its shard", null);
      }
      byte[] block = new byte[size];
      from.readFully(block);
      Format.verify(path, block, 0, size, checksum);
      return block;
    }

    @Override
    public double progress() {
      return (double) read / length;
    }

    @Override
    public void close() throws IOException {
      if (in != null) {
        in.close();
        in = null;
      }
    }
  }
}
