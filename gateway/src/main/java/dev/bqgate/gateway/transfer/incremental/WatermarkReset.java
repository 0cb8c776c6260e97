package dev.bqgate.gateway.transfer.incremental;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Splitter;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code reset_watermark} is asked to do, wherever the watermark is kept. */
public final class WatermarkReset {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  public static final Argument<List<@Nullable String>> POSITION =
      Argument.of(
          "position",
          SqlType.STRING,
          WatermarkReset::parsePosition,
          "The last cursor that counts as delivered: its values with commas between them, or as a"
              + " JSON array. Without it, the next run reads the source from its start.");
  public static final Argument<Boolean> KEEP_POSITION =
      Argument.flag(
              "keep_position",
              "Stays at the present position, and accepts a changed source, target or schema.")
          .byDefault("false");

  private WatermarkReset() {}

  public static void check(Arguments arguments) throws SQLException {
    if (arguments.isGiven(POSITION) && arguments.get(KEEP_POSITION)) {
      throw arguments.mistake("give position or keep_position, not both.");
    }
  }

  /** The watermark after the reset; empty if there is to be none. */
  public static Optional<Watermark> apply(Arguments arguments, Optional<Watermark> present)
      throws SQLException {
    if (arguments.isGiven(POSITION)) {
      return Optional.of(Watermark.movedTo(arguments.get(POSITION), present));
    }
    return arguments.get(KEEP_POSITION) ? present.map(old -> old.in(Feed.ANY)) : Optional.empty();
  }

  private static List<@Nullable String> parsePosition(String text) {
    List<@Nullable String> values = new ArrayList<>();
    if (text.strip().startsWith("[") && text.strip().endsWith("]")) {
      try {
        JSON.readTree(text).forEach(value -> values.add(value.isNull() ? null : value.asText()));
      } catch (JsonProcessingException e) {
        throw new IllegalArgumentException("must be a JSON array if it is in brackets", e);
      }
    } else {
      for (String value : Splitter.on(',').trimResults().split(text)) {
        values.add(value.equals("NULL") ? null : value);
      }
    }
    if (values.isEmpty() || values.get(0) == null) {
      throw new IllegalArgumentException("must start with a value that is not NULL");
    }
    return values;
  }
}
