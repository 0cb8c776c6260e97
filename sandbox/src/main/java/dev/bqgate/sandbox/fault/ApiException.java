package dev.bqgate.sandbox.fault;

/** An error as Google's APIs report one: an HTTP status, a reason and a message. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String reason;

  public ApiException(int status, String reason, String message) {
    super(message);
    this.status = status;
    this.reason = reason;
  }

  public static ApiException invalid(String message) {
    return new ApiException(400, "invalid", message);
  }

  public static ApiException notFound(String what) {
    return new ApiException(404, "notFound", "Not found: " + what);
  }

  public static ApiException duplicate(String what) {
    return new ApiException(409, "duplicate", "Already Exists: " + what);
  }

  public static ApiException notImplemented(String what) {
    return new ApiException(501, "notImplemented", "The sandbox does not implement " + what);
  }

  /** The error that a client is shown for any failure inside the sandbox. */
  public static ApiException from(Throwable failure) {
    if (failure instanceof ApiException known) {
      return known;
    }
    System.getLogger(ApiException.class.getName())
        .log(System.Logger.Level.WARNING, "The sandbox failed", failure);
    return new ApiException(500, "internalError", "The sandbox failed: " + failure);
  }

  public int status() {
    return status;
  }

  public String reason() {
    return reason;
  }

  /** The name of the matching gRPC status, which JSON error bodies carry too. */
  public String canonicalCode() {
    return switch (status) {
      case 400, 413 -> "INVALID_ARGUMENT";
      case 401 -> "UNAUTHENTICATED";
      case 403 -> "PERMISSION_DENIED";
      case 404, 410 -> "NOT_FOUND";
      case 409 -> "ALREADY_EXISTS";
      case 412 -> "FAILED_PRECONDITION";
      case 416 -> "OUT_OF_RANGE";
      case 429 -> "RESOURCE_EXHAUSTED";
      case 499 -> "CANCELLED";
      case 500 -> "INTERNAL";
      case 501 -> "UNIMPLEMENTED";
      case 502, 503 -> "UNAVAILABLE";
      case 408, 504 -> "DEADLINE_EXCEEDED";
      default -> "UNKNOWN";
    };
  }
}
