package dev.bqgate.gateway.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One mapping of a YAML file. Values are taken as the text that was written, so a password such as
 * {@code 0123} survives, with {@code ${NAME}} filled in from the environment. A mistake is reported
 * with its line and key, and never with its value, which may be a secret.
 */
public final class Section {
  private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)}");

  private final Path file;
  private final Map<String, String> environment;
  private final String path;
  private final @Nullable Node node;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();

  private Section(Path file, Map<String, String> environment, String path, @Nullable Node node)
      throws ConfigException {
    this.file = file;
    this.environment = environment;
    this.path = path;
    this.node = node;
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        if (!(entry.getKeyNode() instanceof ScalarNode key)) {
          throw mistake(entry.getKeyNode(), "a key must be a plain name");
        }
        if (entries.put(key.getValue(), entry) != null) {
          throw mistake(key, pathOf(key.getValue()) + " is given twice");
        }
      }
    } else if (node != null && !node.getTag().equals(Tag.NULL)) {
      throw mistake(node, (path.isEmpty() ? "the file" : path) + " must hold \"key: value\" lines");
    }
  }

  /** The top level of a file. A file that is missing or empty has no keys. */
  public static Section read(Path file, Map<String, String> environment) throws ConfigException {
    try {
      String text = Files.exists(file) ? Files.readString(file) : "";
      return new Section(file, environment, "", new Yaml().compose(new StringReader(text)));
    } catch (MarkedYAMLException e) {
      // The cause is left out because it quotes the line.
      throw new ConfigException(
          "%s, line %d: not valid YAML: %s."
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (CharacterCodingException e) {
      throw new ConfigException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException | YAMLException e) {
      throw new ConfigException("Cannot read " + file + ": " + e, e);
    }
  }

  /** Refuses any key but these. */
  public Section allowing(String... known) throws ConfigException {
    for (String key : entries.keySet()) {
      if (!List.of(known).contains(key)) {
        throw mistake(key, "is not a setting. The settings here are " + String.join(", ", known));
      }
    }
    return this;
  }

  /** The keys, in the order written. */
  public List<String> keys() {
    return List.copyOf(entries.keySet());
  }

  /** Whether the key is there and has a value. */
  public boolean has(String key) {
    return valueOf(key) != null;
  }

  /** The mapping under a key, which has no keys if it is absent. */
  public Section section(String key) throws ConfigException {
    NodeTuple entry = entries.get(key);
    return new Section(file, environment, pathOf(key), entry == null ? null : entry.getValueNode());
  }

  /** A list of mappings. */
  public List<Section> sections(String key) throws ConfigException {
    List<Section> sections = new ArrayList<>();
    if (valueOf(key) instanceof SequenceNode sequence) {
      for (Node item : sequence.getValue()) {
        sections.add(new Section(file, environment, pathOf(key), item));
      }
    } else if (has(key)) {
      throw mistake(key, "must be a list, with \"- \" before each item");
    }
    return sections;
  }

  public Optional<String> text(String key) throws ConfigException {
    Node value = valueOf(key);
    return value == null ? Optional.empty() : Optional.of(textOf(key, value));
  }

  public String requiredText(String key) throws ConfigException {
    return text(key).orElseThrow(() -> mistake(key, "is required"));
  }

  /** The parser says what it expected by an {@link IllegalArgumentException}. */
  public <T> Optional<T> value(String key, Function<String, T> parser) throws ConfigException {
    try {
      return text(key).map(parser);
    } catch (IllegalArgumentException e) {
      throw mistake(key, String.valueOf(e.getMessage()));
    }
  }

  /** A list. A single value counts as a list of one. */
  public List<String> texts(String key) throws ConfigException {
    if (!(valueOf(key) instanceof SequenceNode sequence)) {
      return text(key).stream().toList();
    }
    List<String> texts = new ArrayList<>();
    for (Node item : sequence.getValue()) {
      texts.add(textOf(key, item));
    }
    return List.copyOf(texts);
  }

  /** Every key with its text. */
  public Map<String, String> asMap() throws ConfigException {
    Map<String, String> map = new LinkedHashMap<>();
    for (String key : entries.keySet()) {
      map.put(key, requiredText(key));
    }
    return map;
  }

  /** An error at a key's line; {@code problem} continues a sentence that starts with the key. */
  public ConfigException mistake(String key, String problem) {
    NodeTuple entry = entries.get(key);
    return mistake(entry == null ? node : entry.getKeyNode(), pathOf(key) + " " + problem);
  }

  private ConfigException mistake(@Nullable Node at, String sentence) {
    String line = at == null ? "" : ", line " + (at.getStartMark().getLine() + 1);
    return new ConfigException(file + line + ": " + sentence + ".");
  }

  private @Nullable Node valueOf(String key) {
    NodeTuple entry = entries.get(key);
    return entry == null || entry.getValueNode().getTag().equals(Tag.NULL)
        ? null
        : entry.getValueNode();
  }

  private String textOf(String key, Node value) throws ConfigException {
    if (!(value instanceof ScalarNode scalar)) {
      throw mistake(key, "must be a single value. Quote it if it starts with [ or {");
    }
    StringBuilder text = new StringBuilder();
    Matcher variable = VARIABLE.matcher(scalar.getValue());
    while (variable.find()) {
      boolean escaped = !variable.group(1).isEmpty();
      String filled = escaped ? variable.group().substring(1) : environment.get(variable.group(2));
      if (filled == null) {
        throw mistake(
            key, "needs the environment variable " + variable.group(2) + ", which is not set");
      }
      variable.appendReplacement(text, Matcher.quoteReplacement(filled));
    }
    return variable.appendTail(text).toString();
  }

  private String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
