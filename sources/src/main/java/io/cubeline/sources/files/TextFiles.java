package io.cubeline.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.CubelineException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Opens a table's text files, in the encoding of their byte-order mark or else the table's. */
final class TextFiles {
  /** Stands for bytes that are not text. Unicode keeps this character for such uses. */
  private static final String UNDECODABLE = "\uffff";

  private static final int BUFFER_BYTES = 1 << 16;

  private final FileTable table;
  private final Charset charset;

  TextFiles(FileTable table) {
    this.table = table;
    Written encoding = table.encoding();
    this.charset = encoding == null ? UTF_8 : charset(encoding);
  }

  private static Charset charset(Written encoding) {
    try {
      return Charset.forName(encoding.text().replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException e) {
      throw encoding.error(
          "'"
              + encoding
              + "' is not an encoding. Some are utf-8, utf-16, latin-1, windows-1252 and gbk.");
    }
  }

  Reader open(DataFile file) throws IOException {
    BOMInputStream in = bytes(file);
    return new InputStreamReader(
        in,
        charsetOf(in)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(UNDECODABLE));
  }

  boolean isUtf8(DataFile file) throws IOException {
    try (BOMInputStream in = bytes(file)) {
      return charsetOf(in).equals(UTF_8);
    }
  }

  boolean hasByteOrderMark(DataFile file) throws IOException {
    try (BOMInputStream in = bytes(file)) {
      return in.hasBOM();
    }
  }

  /**
   * In bytes, uncompressed. It refuses a gzip file that was cut short, which DuckDB would read as
   * far as it goes.
   */
  long length(DataFile file) throws IOException {
    if (!file.isGzipped()) {
      return file.size();
    }
    try (InputStream raw = Files.newInputStream(file.path());
        InputStream in = new GZIPInputStream(raw, BUFFER_BYTES)) {
      return in.transferTo(OutputStream.nullOutputStream());
    } catch (ZipException | EOFException e) {
      throw file.error("This is not a whole gzip file. Copy or compress it again.");
    }
  }

  /** Uncompressed. */
  InputStream rawBytes(DataFile file) throws IOException {
    InputStream in = Files.newInputStream(file.path());
    return new BufferedInputStream(
        file.isGzipped() ? new GZIPInputStream(in, BUFFER_BYTES) : in, BUFFER_BYTES);
  }

  /** Refuses text that {@link #open} could not decode. */
  void checkDecoded(DataFile file, long line, String text) {
    if (text.contains(UNDECODABLE) || text.indexOf('\0') >= 0) {
      throw notText(file, line);
    }
  }

  private CubelineException notText(DataFile file, long line) {
    return file.error(
        line,
        ("This is not "
                + charset.name()
                + " text, or has a NUL. Save it as that, or set encoding (such as")
            + (" windows-1252 or utf-16le) or format for the table '" + table.name() + "'")
            + " in cubeline.yaml.");
  }

  private Charset charsetOf(BOMInputStream in) throws IOException {
    return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : charset;
  }

  private BOMInputStream bytes(DataFile file) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(rawBytes(file))
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }
}
