package io.cubeline.core.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The HBase cluster that serves queries.
 *
 * @param conf the folder of {@code hbase-site.xml}, and of the site files of HBase's file system
 * @param properties set over the site files
 * @param staging the URI of a folder on HBase's file system, where HFiles wait to be loaded
 * @param bandwidthMegabytes the most that a copy sends in a second, over all of its tasks
 */
public record HBaseSettings(
    @Nullable Path conf,
    Map<String, String> properties,
    String namespace,
    String staging,
    int bandwidthMegabytes) {
  public static final int DEFAULT_BANDWIDTH_MEGABYTES = 200;

  public HBaseSettings {
    checkArgument(bandwidthMegabytes > 0);
    properties = Map.copyOf(properties);
  }
}
