package io.cubeline.core.storage;

import java.io.IOException;
import org.apache.hadoop.fs.Path;

/**
 * An immutable file that holds its own format version and checksums.
 *
 * @param path relative to the warehouse
 */
public record StoredFile(String path, long bytes) {
  public static StoredFile of(Warehouse warehouse, Path path) throws IOException {
    return new StoredFile(
        warehouse.relativize(path), warehouse.fileSystem().getFileStatus(path).getLen());
  }
}
