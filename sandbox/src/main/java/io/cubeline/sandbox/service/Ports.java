package io.cubeline.sandbox.service;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** A service's ports, by name. They are chosen among the free ones, and kept across restarts. */
public final class Ports {
  public static final String HOST = "127.0.0.1";

  // Below the ports that systems give to outgoing connections, which could take a stopped server's.
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final int TRIES = 1000;

  private final Path file;
  private final Map<String, String> ports;

  private Ports(Path file, Map<String, String> ports) {
    this.file = file;
    this.ports = ports;
  }

  /** The ports that the file holds, which are none if it is absent. */
  public static Ports read(Path file) throws IOException {
    return new Ports(
        file, Files.exists(file) ? Settings.parse(Files.readString(file)) : new TreeMap<>());
  }

  public boolean has(String name) {
    return ports.containsKey(name);
  }

  public int get(String name) {
    return Integer.parseInt(requireNonNull(ports.get(name), name));
  }

  public String address(String name) {
    return HOST + ":" + get(name);
  }

  public Map<String, String> asMap() {
    return Map.copyOf(ports);
  }

  /** Gives a free port to each name that has none. */
  public void assign(Collection<String> names) throws IOException {
    for (String name : names) {
      if (!has(name)) {
        move(name);
      }
    }
  }

  /** Whether something listens on the name's port. */
  public boolean isTaken(String name) throws IOException {
    return !isFree(get(name));
  }

  /** Gives the name another port, a free one. */
  public void move(String name) throws IOException {
    for (int i = 0; i < TRIES; i++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      if (!ports.containsValue(Integer.toString(port)) && isFree(port)) {
        ports.put(name, Integer.toString(port));
        Settings.write(file, Settings.asProperties(ports));
        return;
      }
    }
    throw new IOException("No port of " + HOST + " from " + FIRST + " to " + END + " is free");
  }

  private static boolean isFree(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddresses.forString(HOST), port));
      return true;
    } catch (BindException e) {
      return false;
    }
  }
}
