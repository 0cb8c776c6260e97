package dev.bqgate.sandbox.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Opens CSV and JSON files as BigQuery does: gzip is told by content, and bad bytes become U+FFFD.
 */
public final class TextFiles {
  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
  private static final int BUFFER_BYTES = 64 << 10;

  private TextFiles() {}

  public static boolean isGzip(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
    }
  }

  public static Writer create(Path file, boolean gzip) throws IOException {
    OutputStream out = Files.newOutputStream(file);
    return new BufferedWriter(
        new OutputStreamWriter(gzip ? new GZIPOutputStream(out, BUFFER_BYTES) : out, UTF_8));
  }

  public static BufferedReader open(Path file, Charset charset) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
    return new BufferedReader(
        new InputStreamReader(isGzip(file) ? new GZIPInputStream(in, BUFFER_BYTES) : in, charset));
  }
}
