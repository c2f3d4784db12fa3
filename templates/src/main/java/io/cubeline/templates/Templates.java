package io.cubeline.templates;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.velocity.VelocityContext;
import org.apache.velocity.app.VelocityEngine;
import org.apache.velocity.app.event.EventCartridge;
import org.apache.velocity.exception.VelocityException;
import org.apache.velocity.runtime.RuntimeConstants;
import org.apache.velocity.runtime.resource.loader.StringResourceLoader;
import org.apache.velocity.util.introspection.SecureUberspector;
import org.jspecify.annotations.Nullable;

/** Velocity templates, the built-in ones or a user's, filled in strict mode. */
public final class Templates {
  public static final Templates BUILT_IN = new Templates(null);

  private final @Nullable Path folder;

  private Templates(@Nullable Path folder) {
    this.folder = folder;
  }

  public static Templates in(Path folder) {
    return new Templates(folder);
  }

  /**
   * Fills a template.
   *
   * @param literal writes a value in the file's language. Every reference passes through it, so no
   *     template can forget to quote.
   */
  String fill(String name, Map<String, Object> variables, Function<Object, String> literal)
      throws IOException {
    VelocityContext context = new VelocityContext(new HashMap<>(variables));
    EventCartridge events = new EventCartridge();
    events.addReferenceInsertionEventHandler(
        (unused, reference, value) -> value == null ? null : literal.apply(value));
    events.attachToContext(context);
    String shown = folder == null ? name : folder.resolve(name).toString();
    StringWriter text = new StringWriter();
    try {
      engine().evaluate(context, text, shown, source(name));
    } catch (VelocityException e) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "The template "
              + shown
              + " is wrong: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
              + "\nIts variables are "
              + String.join(", ", new TreeSet<>(variables.keySet()))
              + ".",
          e);
    }
    return text.toString();
  }

  private String source(String name) throws IOException {
    if (folder == null) {
      return Resources.toString(Resources.getResource(Templates.class, name), UTF_8);
    }
    Path file = folder.resolve(name);
    if (!Files.isRegularFile(file)) {
      throw new CubelineException(
          ErrorCode.BAD_CALL,
          "There is no template " + file + ". Put it there, or leave out --templates.");
    }
    try {
      return Files.readString(file);
    } catch (CharacterCodingException e) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION, "The template " + file + " is not UTF-8. Save it so.", e);
    }
  }

  private static VelocityEngine engine() {
    VelocityEngine engine = new VelocityEngine();
    engine.setProperty(RuntimeConstants.RUNTIME_REFERENCES_STRICT, true);
    engine.setProperty(RuntimeConstants.UBERSPECT_CLASSNAME, SecureUberspector.class.getName());
    // The default loader would let #include depend on the working folder.
    engine.setProperty(RuntimeConstants.RESOURCE_LOADERS, "string");
    engine.setProperty("resource.loader.string.class", StringResourceLoader.class.getName());
    return engine;
  }
}
