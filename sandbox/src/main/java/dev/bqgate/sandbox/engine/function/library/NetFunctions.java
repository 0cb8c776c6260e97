package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import com.google.common.primitives.Ints;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Body;
import dev.bqgate.sandbox.engine.function.Library;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The NET functions. None of them looks a name up. */
final class NetFunctions {
  private static final Pattern HOST =
      Pattern.compile(
          "^(?:[a-zA-Z][a-zA-Z0-9+.-]*://|//)?(?:[^/?#]*@)?(\\[[^\\]/?#]*\\]|[^/?#:]*)");

  private NetFunctions() {}

  static void declare(Library library) {
    Body parse = a -> address(a.text(0));
    library.java("NET.IP_FROM_STRING(STRING) -> BYTES", parse);
    library.safe("NET.SAFE_IP_FROM_STRING(STRING) -> BYTES", parse);
    library.java("NET.IP_TO_STRING(BYTES) -> STRING", a -> text(a.bytes(0)));
    library.java("NET.IPV4_FROM_INT64(INT64) -> BYTES", NetFunctions::fromInteger);
    library.java("NET.IPV4_TO_INT64(BYTES) -> INT64", NetFunctions::toInteger);
    library.java("NET.HOST(STRING) -> STRING", a -> Strings.emptyToNull(host(a)));
    library.java("NET.PUBLIC_SUFFIX(STRING) -> STRING", a -> suffix(host(a), 0));
    library.java("NET.REG_DOMAIN(STRING) -> STRING", a -> suffix(host(a), 1));
  }

  private static byte[] address(String text) {
    if (text.contains("%")) {
      throw invalidQuery("NET.IP_FROM_STRING() encountered an unparseable IP-address: " + text);
    }
    byte[] address = InetAddresses.forString(text).getAddress();
    // Java reads an IPv4-mapped address as IPv4.
    return address.length == 4 && text.contains(":")
        ? ByteBuffer.allocate(16).putLong(0).putInt(0xFFFF).put(address).array()
        : address;
  }

  private static String text(byte[] address) {
    if (address.length != 4 && address.length != 16) {
      throw invalidQuery("NET.IP_TO_STRING() encountered a non-IPv4/IPv6 address");
    }
    BigInteger number = new BigInteger(1, address);
    String ipv4 = InetAddresses.fromInteger(number.intValue()).getHostAddress();
    if (address.length == 4) {
      return ipv4;
    }
    return number.shiftRight(32).equals(BigInteger.valueOf(0xFFFF))
        ? "::ffff:" + ipv4
        : InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(number));
  }

  private static byte[] fromInteger(Arguments a) {
    if (a.integer(0) < Integer.MIN_VALUE || a.integer(0) > 0xFFFFFFFFL) {
      throw invalidQuery(
          "NET.IPV4_FROM_INT64() encountered an invalid integer IP: " + a.integer(0));
    }
    return Ints.toByteArray((int) a.integer(0));
  }

  private static long toInteger(Arguments a) {
    if (a.bytes(0).length != 4) {
      throw invalidQuery("NET.IPV4_TO_INT64() encountered a non-IPv4 address");
    }
    return Integer.toUnsignedLong(Ints.fromByteArray(a.bytes(0)));
  }

  private static String host(Arguments a) {
    Matcher matcher = HOST.matcher(a.text(0).strip());
    return matcher.find() ? matcher.group(1) : "";
  }

  /** The host's registry suffix and some labels before it, in their own letter case. */
  private static @Nullable String suffix(String host, int moreLabels) {
    InternetDomainName suffix =
        InternetDomainName.isValid(host) ? InternetDomainName.from(host).registrySuffix() : null;
    if (suffix == null) {
      return null;
    }
    List<String> labels = Splitter.on('.').splitToList(host);
    int first = labels.size() - suffix.parts().size() - moreLabels - (host.endsWith(".") ? 1 : 0);
    return first < 0 ? null : String.join(".", labels.subList(first, labels.size()));
  }
}
