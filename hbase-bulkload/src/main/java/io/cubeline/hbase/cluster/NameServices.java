package io.cubeline.hbase.cluster;

import com.google.common.base.Strings;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.net.URI;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** HDFS name services, which a client can resolve only from its own configuration. */
final class NameServices {
  private static final String NAMES = "dfs.nameservices";

  private NameServices() {}

  /**
   * Lets one cluster's job reach a file system of another's.
   *
   * @throws CubelineException if the two clusters mean different servers by its name
   */
  static void share(URI fileSystem, Configuration from, Configuration to) {
    String name = fileSystem.getHost();
    if (name == null || !from.getTrimmedStringCollection(NAMES).contains(name)) {
      return;
    }
    Set<String> known = nameNodes(name, to);
    if (!known.isEmpty() && !known.equals(nameNodes(name, from))) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "The build's cluster and HBase's both have an HDFS name service called '"
              + name
              + "', so a copy cannot tell them apart. Write the target's 'hbase.staging' with the"
              + " host and port of HBase's active NameNode.");
    }
    from.getValByRegex("^dfs\\..*\\." + Pattern.quote(name) + "(\\..*)?$").forEach(to::set);
    Set<String> names = new LinkedHashSet<>(to.getTrimmedStringCollection(NAMES));
    names.add(name);
    to.set(NAMES, String.join(",", names));
  }

  /** Whether two addresses are of one file system, even if one is a NameNode of the other. */
  static boolean same(URI one, URI other, Configuration configuration) {
    return Objects.equals(one.getScheme(), other.getScheme())
        && !Collections.disjoint(addresses(one, configuration), addresses(other, configuration));
  }

  private static Set<String> addresses(URI fileSystem, Configuration configuration) {
    String authority = Strings.nullToEmpty(fileSystem.getAuthority());
    Set<String> all = new HashSet<>(nameNodes(authority, configuration));
    all.add(authority);
    return all;
  }

  private static Set<String> nameNodes(String name, Configuration configuration) {
    String keys = "^dfs\\.namenode\\.rpc-address\\." + Pattern.quote(name) + "(\\..*)?$";
    return Set.copyOf(configuration.getValByRegex(keys).values());
  }
}
