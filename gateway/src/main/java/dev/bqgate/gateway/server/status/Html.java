package dev.bqgate.gateway.server.status;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Markup. Whatever is put into it stays text, unless it is markup itself. */
final class Html {
  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Fills each {@code %s} of a constant template. */
  @FormatMethod
  static Html of(String template, @Nullable Object... values) {
    return new Html(
        String.format(Locale.ROOT, template, Arrays.stream(values).map(Html::escape).toArray()));
  }

  static Html join(Stream<Html> parts) {
    return new Html(parts.map(Html::toString).collect(Collectors.joining("\n")));
  }

  private static String escape(@Nullable Object value) {
    return value instanceof Html html
        ? html.markup
        : HtmlEscapers.htmlEscaper().escape(Objects.toString(value, ""));
  }

  @Override
  public String toString() {
    return markup;
  }
}
