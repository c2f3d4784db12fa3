package io.cubeline.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cubeline.core.storage.Warehouse;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import org.apache.hadoop.fs.Path;
import org.apache.log4j.Appender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;

/** Sends everything that is logged, Hadoop's chatter included, to a new file in the warehouse. */
final class BuildLog implements Closeable {
  private final Path path;
  private final Appender appender;
  private final Level levelBefore = Logger.getRootLogger().getLevel();

  BuildLog(Warehouse warehouse, String cube, String activity) throws IOException {
    path = new Path(warehouse.cubeFolder(cube), "logs/" + Names.timed() + "-" + activity + ".log");
    appender =
        new WriterAppender(
            new PatternLayout("%d{ISO8601} %-5p %c{1}: %m%n"),
            new OutputStreamWriter(warehouse.fileSystem().create(path, false), UTF_8));
    Logger.getRootLogger().addAppender(appender);
    Logger.getRootLogger().setLevel(Level.INFO);
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    Logger.getRootLogger().setLevel(levelBefore);
    Logger.getRootLogger().removeAppender(appender);
    appender.close();
  }
}
