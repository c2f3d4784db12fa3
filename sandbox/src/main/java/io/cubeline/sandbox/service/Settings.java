package io.cubeline.sandbox.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import com.google.common.xml.XmlEscapers;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.text.StringSubstitutor;

/** Makes servers' configuration files from bundled templates. */
public final class Settings {
  private Settings() {}

  /** The text of a resource that lies beside a class. */
  public static String resource(Class<?> owner, String name) throws IOException {
    return Resources.toString(Resources.getResource(owner, name), UTF_8);
  }

  /** Replaces each {@code {{name}}}. Hadoop and Hive have their own use for {@code ${name}}. */
  public static String fill(String template, Map<String, String> values) {
    return new StringSubstitutor(values, "{{", "}}")
        .setEnableUndefinedVariableException(true)
        .replace(template);
  }

  public static SortedMap<String, String> parse(String text) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    return new TreeMap<>(Maps.fromProperties(properties));
  }

  /** The text of one of Hadoop's site files. */
  public static String asXml(Map<String, String> settings) {
    StringBuilder xml = new StringBuilder("<configuration>\n");
    settings.forEach(
        (name, value) ->
            xml.append("  <property><name>")
                .append(name)
                .append("</name><value>")
                .append(XmlEscapers.xmlContentEscaper().escape(value))
                .append("</value></property>\n"));
    return xml.append("</configuration>\n").toString();
  }

  static String asProperties(Map<String, String> plainSettings) {
    return plainSettings.entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
        .collect(joining());
  }

  /** Replaces a file at one stroke, since a running client may be reading it. */
  public static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
    Files.writeString(draft, text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
