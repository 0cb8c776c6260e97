package dev.bqgate.conformance.gateway;

/** The ways to reach a gateway's port. */
enum Client {
  DRIVER,
  AVATICA_PROTOBUF,
  AVATICA_JSON;

  String url(int port) {
    String avatica = "jdbc:avatica:remote:url=http://127.0.0.1:" + port + ";timeZone=UTC";
    return switch (this) {
      case DRIVER -> "jdbc:bqgate://127.0.0.1:" + port;
      case AVATICA_PROTOBUF -> avatica + ";serialization=protobuf";
      case AVATICA_JSON -> avatica + ";serialization=json";
    };
  }
}
