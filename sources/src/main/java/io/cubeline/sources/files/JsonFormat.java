package io.cubeline.sources.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.cubeline.core.definition.FileTable;
import io.cubeline.sources.files.FileLayout.Field;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files of JSON objects: one on each line, or spread over lines, or in one array. */
final class JsonFormat implements FileFormat {
  /** DuckDB parses a number with a fraction as a double, which keeps this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int MOST_KEYS = 10_000;

  /** Whatever comes before a number that is outside all strings, and that number. */
  private static final String NUMBER =
      "((?:\"(?:[^\"\\\\]|\\\\.)*\"|-I|[^\"\\d-])*)(-?\\d[\\d.eE+-]*)";

  private final FileTable table;
  private final DuckDb db;
  private final TextFiles texts;
  private final Map<DataFile, Path> recoded = new HashMap<>();

  JsonFormat(FileTable table, DuckDb db) {
    this.table = table;
    this.db = db;
    this.texts = new TextFiles(table);
  }

  /** Reads the whole file, since a key may first appear on any line. */
  @Override
  public FileLayout layout(DataFile file) throws IOException {
    if (texts.length(file) == 0) {
      return FileLayout.EMPTY;
    }

    String shape =
        ("CASE WHEN kind = 'NULL' THEN 0 WHEN kind = 'BOOLEAN' THEN " + Shape.BOOLEAN.bit())
            + (" WHEN kind IN ('ARRAY', 'OBJECT') THEN " + Shape.NESTED.bit())
            + (" WHEN kind = 'VARCHAR' THEN " + Shape.dateBitsSql("cell"))
            + (" WHEN " + Sql.matches("cell", Shape.WHOLE.regex()) + " THEN " + Shape.WHOLE.bit())
            + (" WHEN " + Sql.matches("cell", "-?\\d+") + " THEN " + Shape.TEXT.bit())
            + (" ELSE " + Shape.POINT_FRACTION.bit() + " END");
    String members =
        "SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS position,"
            + " unnest(json_type(json, '$.*')) AS kind,"
            + " unnest(json_extract_string(json, '$.*')) AS cell"
            + " FROM (SELECT json, CASE WHEN starts_with(json, '{') THEN json_keys(json)"
            + (" ELSE error('A row is not an object') END AS keys FROM "
                + objects(List.of(file))
                + ")");
    List<Field> fields;
    try {
      fields =
          db.query(
              ("SELECT key, bit_or(" + shape + ") FROM (" + members + ")")
                  + (" GROUP BY key ORDER BY max(position), key LIMIT " + (MOST_KEYS + 1)),
              row -> Field.text(row.getString(1), new Shapes(row.getInt(2))));
    } catch (DuckDb.Failure e) {
      if (!e.blamesData()) {
        throw e;
      }
      examine(file, FileLayout.EMPTY);
      throw file.error("This cannot be read as JSON Lines: " + e.reason());
    }
    if (fields.size() > MOST_KEYS) {
      throw file.error("Its objects have over 10,000 different keys. Keys must be column names.");
    }
    return new FileLayout(fields, true, null);
  }

  @Override
  public String cells(List<DataFile> files, FileLayout layout) throws IOException {
    boolean longDecimals =
        table.columns().stream()
            .anyMatch(c -> c.type().isNumeric() && c.type().precision() > DOUBLE_DIGITS);
    // With its numbers in quotes, an object keeps all of their digits. The 0 ends the last match.
    String object =
        longDecimals
            ? "regexp_replace('[' || json || ',0]', " + Sql.text(NUMBER) + ", '\\1\"\\2\"', 'g')"
            : "json";
    List<String> pointers = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    for (Field field : layout.fields()) {
      pointers.add(
          (longDecimals ? "/0/" : "/") + field.key().replace("~", "~0").replace("/", "~1"));
      cells.add("cells[" + pointers.size() + "] AS " + FileFormat.cell(cells.size()));
    }
    return ("SELECT " + FILE + ", " + HASH + ", " + String.join(", ", cells))
        + (" FROM (SELECT " + FILE + ", hash(CAST(json AS VARCHAR)) AS " + HASH)
        + (", json_extract_string(" + object + ", " + Sql.texts(pointers) + ") AS cells")
        + (" FROM " + objects(files) + ")");
  }

  private String objects(List<DataFile> files) throws IOException {
    List<Path> paths = new ArrayList<>();
    for (DataFile file : files) {

      if (!recoded.containsKey(file)
          && (file.isOddlyGzipped() || texts.hasByteOrderMark(file) || !texts.isUtf8(file))) {
        Path copy = db.temporaryFile(".json");
        examine(file, FileLayout.EMPTY);
        try (Reader in = texts.open(file);
            Writer out = Files.newBufferedWriter(copy)) {
          in.transferTo(out);
        }
        recoded.put(file, copy);
      }
      paths.add(recoded.getOrDefault(file, file.path()));
    }
    return "read_json_objects("
        + Sql.files(paths)
        + ", format = 'auto', hive_partitioning = false)";
  }

  @Override
  public boolean examine(DataFile file, FileLayout layout) throws IOException {
    find(file, (key, value) -> false);
    return false;
  }

  @Override
  public String locate(DataFile file, FileLayout layout, int position, String value)
      throws IOException {
    String name = layout.fields().get(position).name();
    return find(
            file, (key, parser) -> Shape.trim(key).equalsIgnoreCase(name) && holds(parser, value))
        .map(line -> ", line " + line)
        .orElse("");
  }

  private static boolean holds(JsonParser parser, String value) throws IOException {
    if (parser.currentToken().isStructStart()) {
      return value.startsWith(parser.getText());
    }
    return parser.getText().equals(value)
        || (parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
            && value.matches("-?\\d[\\d.]*(e[-+]?\\d+)?")
            && Double.compare(parser.getDoubleValue(), Double.parseDouble(value)) == 0);
  }

  /** A test of an object's member, with the parser at its value. */
  private interface MemberTest {
    boolean passes(String key, JsonParser value) throws IOException;
  }

  /** The line of the first member that passes. A fault before it is reported. */
  private Optional<Integer> find(DataFile file, MemberTest test) throws IOException {
    JsonFactory json =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    int line = 1;
    try (JsonParser parser = json.createParser(texts.open(file))) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_ARRAY) {
        token = parser.nextToken();
      }
      for (; token != null; token = parser.nextToken()) {
        line = parser.currentTokenLocation().getLineNr();
        if (token != JsonToken.START_OBJECT && token != JsonToken.END_ARRAY) {
          throw file.error(
              line,
              Messages.quote(parser.getText())
                  + " does not start a JSON object. Each row must be one.");
        }
        while (token == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.FIELD_NAME) {
          String key = parser.currentName();
          parser.nextToken();
          texts.checkDecoded(file, line, (key + parser.getText()).replace("\0", ""));
          if (test.passes(key, parser)) {
            return Optional.of(parser.currentTokenLocation().getLineNr());
          }
          parser.skipChildren();
        }
        line = 0;
      }
      return Optional.empty();
    } catch (JsonProcessingException e) {
      String reason = e.getOriginalMessage().replaceFirst("(?s) \\(start marker.*", "");
      throw file.error(
          line > 0 || e.getLocation() == null ? line : e.getLocation().getLineNr(),
          "This is not valid JSON: " + Messages.quote(reason) + ". Correct or remove the row.");
    }
  }
}
