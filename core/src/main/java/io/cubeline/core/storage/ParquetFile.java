package io.cubeline.core.storage;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A Parquet file that a source engine wrote. Its checksum is kept here, as it holds none. */
public record ParquetFile(StoredFile file, long crc32c) {
  /** In this mode HDFS gives a file's CRC-32C from its blocks', so that no byte is sent. */
  public static final String CHECKSUM_MODE_KEY = "dfs.checksum.combine.mode";

  public static final String CHECKSUM_MODE = "COMPOSITE_CRC";

  public static List<ParquetFile> of(Warehouse warehouse, List<Path> paths) throws IOException {
    List<ParquetFile> files = new ArrayList<>();
    for (Path path : paths) {
      AtomicFiles.sync(warehouse.fileSystem(), path);
      files.add(new ParquetFile(StoredFile.of(warehouse, path), checksum(warehouse, path)));
    }
    return List.copyOf(files);
  }

  /** The files' paths, after checking each one's checksum. */
  public static List<Path> verify(Warehouse warehouse, List<ParquetFile> files) throws IOException {
    List<Path> paths = new ArrayList<>();
    for (ParquetFile parquet : files) {
      Path path = warehouse.locate(parquet.file);
      if (checksum(warehouse, path) != parquet.crc32c) {
        throw Format.damaged(path, "its checksum does not match", null);
      }
      paths.add(path);
    }
    return List.copyOf(paths);
  }

  private static long checksum(Warehouse warehouse, Path path) throws IOException {
    FileSystem fileSystem = warehouse.fileSystem();
    FileChecksum known = fileSystem.getFileChecksum(path);
    if (known != null
        && known.getAlgorithmName().equals("COMPOSITE-CRC32C")
        && !fileSystem.getFileStatus(path).isEncrypted()) {
      return Integer.toUnsignedLong(Ints.fromByteArray(known.getBytes()));
    }
    try (var in = new CheckedInputStream(fileSystem.open(path), new CRC32C())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }
}
