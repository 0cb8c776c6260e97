package dev.bqgate.conformance.benchmark.client;

import dev.bqgate.dialect.legacy.LegacyTranslator;

/** Translates the legacy query that is its argument, inferring the schemas. */
public final class TranslationClient {
  private TranslationClient() {}

  public static void main(String[] arguments) throws Exception {
    Stopwatch.repeat(
        () ->
            LegacyTranslator.inferringSchemas().translate(arguments[0]).sql().isEmpty() ? 0L : 1L);
  }
}
