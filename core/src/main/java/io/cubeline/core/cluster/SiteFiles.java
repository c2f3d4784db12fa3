package io.cubeline.core.cluster;

import com.google.common.base.Throwables;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Reads a cluster's {@code *-site.xml} files. */
public final class SiteFiles {
  private SiteFiles() {}

  /**
   * Adds those of the named files that the folder has, which must be at least one.
   *
   * @param key names the setting that gave the folder, such as {@code hadoop.conf}
   */
  public static void add(Configuration configuration, String key, Path folder, String... names) {
    List<Path> files = Stream.of(names).map(folder::resolve).filter(Files::isRegularFile).toList();
    if (files.isEmpty()) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "The target's '"
              + key
              + "' is "
              + folder
              + ", which has no "
              + String.join(" or ", names)
              + ". Name the folder of the cluster's client configuration.");
    }
    for (Path file : files) {
      try {
        configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
        // Hadoop parses on first use, and this is the place that can name the file.
        configuration.size();
      } catch (RuntimeException e) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            file
                + " cannot be read: "
                + Throwables.getRootCause(e).getMessage()
                + ". Copy it from the cluster again.",
            e);
      }
    }
  }
}
