package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Library;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Code points, binary-to-text encodings and hashes. */
final class EncodingFunctions {
  private EncodingFunctions() {}

  static void declare(Library library) {
    library.java("TO_HEX(BYTES) -> STRING", a -> HexFormat.of().formatHex(a.bytes(0)));
    library.java(
        "FROM_HEX(STRING) -> BYTES",
        a -> HexFormat.of().parseHex("0".repeat(a.text(0).length() % 2) + a.text(0)));
    library.java("TO_BASE64(BYTES) -> STRING", a -> Base64.getEncoder().encodeToString(a.bytes(0)));
    library.java(
        "FROM_BASE64(STRING) -> BYTES",
        a ->
            Base64.getDecoder()
                .decode(a.text(0).replace('-', '+').replace('_', '/').replaceAll("\\s", "")));
    library.java("TO_BASE32(BYTES) -> STRING", a -> BaseEncoding.base32().encode(a.bytes(0)));
    library.java(
        "FROM_BASE32(STRING) -> BYTES",
        a -> BaseEncoding.base32().decode(Ascii.toUpperCase(a.text(0))));
    library.java(
        "SAFE_CONVERT_BYTES_TO_STRING(BYTES) -> STRING", a -> new String(a.bytes(0), UTF_8));
    library.java("MD5(TEXT) -> BYTES", a -> DigestUtils.md5(a.bytes(0)));
    library.java("SHA1(TEXT) -> BYTES", a -> DigestUtils.sha1(a.bytes(0)));
    library.java("SHA256(TEXT) -> BYTES", a -> DigestUtils.sha256(a.bytes(0)));
    library.java("SHA512(TEXT) -> BYTES", a -> DigestUtils.sha512(a.bytes(0)));
    library.java(
        "FARM_FINGERPRINT(TEXT) -> INT64",
        a -> Hashing.farmHashFingerprint64().hashBytes(a.bytes(0)).asLong());
    library.java("UNICODE(STRING) -> INT64", EncodingFunctions::firstCodePoint);
    library.java("ASCII(STRING) -> INT64", a -> within(firstCodePoint(a), 127));
    library.java("ASCII(BYTES) -> INT64", EncodingFunctions::firstCodePoint);
    library.java("CHR(INT64) -> STRING", a -> text(List.of(a.value(0)), Character.MAX_CODE_POINT));
    library.java(
        "TO_CODE_POINTS(TEXT) -> ARRAY<INT64>",
        a -> a.text(0).codePoints().asLongStream().boxed().toList());
    library.java(
        "CODE_POINTS_TO_STRING(ARRAY<INT64>) -> STRING",
        a -> text(a.list(0), Character.MAX_CODE_POINT));
    library.java("CODE_POINTS_TO_BYTES(ARRAY<INT64>) -> BYTES", a -> text(a.list(0), 255));
  }

  private static long firstCodePoint(Arguments a) {
    return a.text(0).codePoints().findFirst().orElse(0);
  }

  private static long within(long codePoint, int max) {
    if (codePoint < 0 || codePoint > max || (codePoint >= 0xD800 && codePoint <= 0xDFFF)) {
      throw invalidQuery("Invalid code point " + codePoint);
    }
    return codePoint;
  }

  private static @Nullable String text(List<?> codePoints, int max) {
    StringBuilder text = new StringBuilder();
    for (Object codePoint : codePoints) {
      if (codePoint == null) {
        return null;
      }
      text.appendCodePoint((int) within((Long) codePoint, max));
    }
    return text.toString();
  }
}
