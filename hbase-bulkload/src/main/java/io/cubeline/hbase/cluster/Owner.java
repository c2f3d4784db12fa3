package io.cubeline.hbase.cluster;

import java.util.Locale;
import java.util.UUID;

/**
 * The build that a table or a staged folder belongs to.
 *
 * @param warehouse its id, which keeps warehouses that share a cluster from deleting each other's
 * @param cube in lower case
 */
public record Owner(UUID warehouse, String cube, String build) {
  public Owner {
    cube = cube.toLowerCase(Locale.ROOT);
  }
}
