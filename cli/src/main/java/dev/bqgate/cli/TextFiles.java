package dev.bqgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the text files that commands are given. */
final class TextFiles {
  private TextFiles() {}

  /** UTF-8 without its byte order mark. The name {@code -} stands for standard input. */
  static String read(Path file) throws IOException {
    boolean standardInput = file.toString().equals("-");
    if (!standardInput && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw new IOException(file + " is not a file that can be read.");
    }
    byte[] bytes = standardInput ? System.in.readAllBytes() : Files.readAllBytes(file);
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    }
  }
}
