package io.cubeline.sandbox.cluster;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cubeline.sandbox.service.BootJar;
import io.cubeline.sandbox.service.Jvm;
import io.cubeline.sandbox.service.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * The class path of YARN's containers, and an archive of the classes that they load from it, which
 * saves much of a small job's processor time.
 */
record NodeJars(Path lib) {

  /** A JVM uses the archive only if its class path starts with this. */
  String classPath() {
    return links() + "/*";
  }

  Path archive() {
    return lib.resolve("containers.jsa");
  }

  /** Links the jars into one folder, unless they and the JDK are as they were. */
  void install(List<Path> jars) throws IOException {
    StringBuilder state = new StringBuilder(Jvm.HOME + " " + Runtime.version() + "\n");
    for (Path jar : jars) {
      state.append(jar).append(' ').append(Files.getLastModifiedTime(jar)).append('\n');
    }
    Path installed = lib.resolve("containers.txt");
    if (Files.exists(installed) && Files.readString(installed).contentEquals(state)) {
      return;
    }
    Files.deleteIfExists(installed);
    Files.deleteIfExists(archive());
    MoreFiles.deleteDirectoryContents(
        Files.createDirectories(links()), RecursiveDeleteOption.ALLOW_INSECURE);
    for (Path jar : jars) {
      Files.createSymbolicLink(links().resolve(jar.getFileName()), jar);
    }
    Settings.write(installed, state.toString());
  }

  /** Makes the archive from what a trial job loads, which also proves that YARN runs jobs. */
  void makeArchive(Jvm helper, JvmOptions options) throws IOException {
    Path list = lib.resolve("containers.classes");
    Path draft = lib.resolve(".containers.draft");
    String client = classPath() + ":" + options.files().conf("hadoop");
    List<String> trial = new ArrayList<>(options.forClient());
    trial.addAll(List.of("-cp", client, BootJar.className("TrialJob"), list.toString()));
    helper.run(trial);
    helper.run(
        List.of(
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + draft,
            "-cp",
            classPath()));
    Files.move(draft, archive(), StandardCopyOption.ATOMIC_MOVE);
    Files.delete(list);
  }

  private Path links() {
    return lib.resolve("hadoop");
  }
}
