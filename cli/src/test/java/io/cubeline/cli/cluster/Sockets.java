package io.cubeline.cli.cluster;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads what Linux knows of a process's sockets. */
final class Sockets {
  private static final String LISTENING = "0A";

  private Sockets() {}

  /** None if the process has ended. */
  static Set<String> listeningAddresses(ProcessHandle process) throws IOException {
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    Set<String> addresses = new TreeSet<>();
    try {
      Set<String> open = openFiles(proc);
      for (String table : List.of("net/tcp", "net/tcp6")) {
        if (Files.exists(proc.resolve(table))) {
          for (String line : Files.readAllLines(proc.resolve(table))) {
            List<String> fields = Splitter.on(' ').omitEmptyStrings().splitToList(line);
            if (fields.get(3).equals(LISTENING)
                && open.contains("socket:[" + fields.get(9) + "]")) {
              addresses.add(address(fields.get(1)));
            }
          }
        }
      }
    } catch (IOException e) {
      if (process.info().command().isPresent()) {
        throw e;
      }
    }
    return addresses;
  }

  private static Set<String> openFiles(Path proc) throws IOException {
    Set<String> files = new HashSet<>();
    try (DirectoryStream<Path> links = Files.newDirectoryStream(proc.resolve("fd"))) {
      for (Path link : links) {
        try {
          files.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException e) {
          // It was closed meanwhile.
        }
      }
    }
    return files;
  }

  /** The kernel prints an address as words of four bytes, then a colon and the port. */
  private static String address(String printed) throws IOException {
    int digits = printed.indexOf(':');
    ByteBuffer bytes = ByteBuffer.allocate(digits / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < digits; i += 8) {
      bytes.putInt(HexFormat.fromHexDigits(printed, i, i + 8));
    }
    return InetAddress.getByAddress(bytes.array()).getHostAddress();
  }
}
