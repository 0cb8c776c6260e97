package dev.bqgate.gateway.access;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** A salted PBKDF2 hash of a password. */
public final class PasswordHash {
  private static final Pattern STORED =
      Pattern.compile("pbkdf2-sha256:([1-9]\\d{0,7}):([\\w-]{22}):([\\w-]{43})");
  private static final int ROUNDS_FOR_CHOSEN = 600_000;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final int rounds;
  private final byte[] salt;
  private final byte[] hash;

  /**
   * A one-round hash of the password, once seen, so that a pool's logins do not each stretch it.
   */
  private volatile byte @Nullable [] verified;

  private PasswordHash(int rounds, byte[] salt, byte[] hash) {
    this.rounds = rounds;
    this.salt = salt;
    this.hash = hash;
  }

  /** Hashes a password that a person chose. */
  public static PasswordHash of(String password) {
    return of(password, ROUNDS_FOR_CHOSEN);
  }

  /** Hashes a {@link #randomSecret}, which cannot be guessed and so needs no stretching. */
  public static PasswordHash ofRandom(String secret) {
    return of(secret, 1);
  }

  private static PasswordHash of(String password, int rounds) {
    byte[] salt = randomBytes(16);
    return new PasswordHash(rounds, salt, derive(password, salt, rounds));
  }

  /** Takes as long to check as a real hash, and matches nothing. */
  static PasswordHash decoy() {
    return new PasswordHash(ROUNDS_FOR_CHOSEN, randomBytes(16), randomBytes(32));
  }

  static PasswordHash parse(String stored) {
    Matcher parts = STORED.matcher(stored);
    if (!parts.matches()) {
      throw new IllegalArgumentException("is not a hash. Set it with \"bqgate user passwd\"");
    }
    Base64.Decoder base64 = Base64.getUrlDecoder();
    return new PasswordHash(
        Integer.parseInt(parts.group(1)),
        base64.decode(parts.group(2)),
        base64.decode(parts.group(3)));
  }

  /** 144 random bits, as text that is safe in a URL or a shell. */
  public static String randomSecret() {
    return HexFormat.of().formatHex(randomBytes(18));
  }

  public boolean matches(String password) {
    byte[] quick = derive(password, salt, 1);
    if (MessageDigest.isEqual(quick, verified)) {
      return true;
    }
    boolean matches = MessageDigest.isEqual(derive(password, salt, rounds), hash);
    if (matches) {
      verified = quick;
    }
    return matches;
  }

  String stored() {
    return String.join(
        ":",
        "pbkdf2-sha256",
        Integer.toString(rounds),
        BASE64.encodeToString(salt),
        BASE64.encodeToString(hash));
  }

  private static byte[] derive(String password, byte[] salt, int rounds) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, 256))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no PBKDF2", e);
    }
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
