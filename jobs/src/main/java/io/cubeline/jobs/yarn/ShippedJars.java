package io.cubeline.jobs.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.cubeline.core.storage.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The jars that tasks need beside Hadoop's own. They are uploaded once, to a folder that is named
 * after their content, and each node then keeps its copy from job to job.
 */
public final class ShippedJars {
  /** The nodes' own, and those of the engines and tools that only the driver runs. */
  private static final Pattern STAYS =
      Pattern.compile(
          "(hadoop-(?!distcp|common)|duckdb|calcite-|avatica|janino|jline|picocli|hive-jdbc).*");

  private final Warehouse warehouse;
  private @Nullable Path folder;

  public ShippedJars(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** The folder, whole. It must never change, since YARN checks its time. */
  synchronized Path folder() throws IOException {
    if (folder == null) {
      Collection<File> jars = onClassPath();
      Path release = warehouse.resolve("jars/" + fingerprint(jars));
      if (!warehouse.fileSystem().exists(release)) {
        upload(jars, release);
      }
      folder = release;
    }
    return folder;
  }

  private void upload(Collection<File> jars, Path release) throws IOException {
    FileSystem fileSystem = warehouse.fileSystem();
    Path drafts = new Path(release.getParent(), ".draft-" + UUID.randomUUID());
    Path draft = new Path(drafts, release.getName());
    try {
      for (File jar : jars) {
        try (OutputStream out = fileSystem.create(new Path(draft, jar.getName()))) {
          Files.copy(jar.toPath(), out);
        }
      }
      // A move into the parent fails if a rival was first. One to the folder would land inside it.
      if (!fileSystem.rename(draft, release.getParent()) && !fileSystem.exists(release)) {
        throw new IOException("Could not rename " + draft + " to " + release);
      }
    } finally {
      fileSystem.delete(drafts, true);
    }
  }

  private static Collection<File> onClassPath() throws IOException {
    Map<String, File> byName = new TreeMap<>();
    ClassLoader loader = ShippedJars.class.getClassLoader();
    for (URL manifest : Collections.list(loader.getResources("META-INF/MANIFEST.MF"))) {
      if (manifest.openConnection() instanceof JarURLConnection entry) {
        File jar = new File(URI.create(entry.getJarFileURL().toString()));
        if (!STAYS.matcher(jar.getName()).matches()) {
          // Under 'hadoop jar' an older version of a library may follow ours. The first counts.
          byName.putIfAbsent(jar.getName().replaceFirst("-\\d.*", ""), jar);
        }
      }
    }
    return byName.values();
  }

  private static String fingerprint(Collection<File> jars) throws IOException {
    Hasher all = Hashing.sha256().newHasher();
    for (File jar : jars) {
      all.putString(jar.getName(), UTF_8)
          .putLong(jar.length())
          .putInt(com.google.common.io.Files.asByteSource(jar).hash(Hashing.crc32c()).asInt());
    }
    return all.hash().toString().substring(0, 20);
  }
}
