package dev.bqgate.sandbox.storage;

import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Any;
import com.google.rpc.Status;
import io.grpc.Status.Code;

/**
 * A refusal that travels inside a reply of the Storage Write API, and leaves the connection open.
 */
final class WriteError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Code code;
  private final StorageErrorCode storageCode;

  WriteError(Code code, StorageErrorCode storageCode, String message) {
    super(message);
    this.code = code;
    this.storageCode = storageCode;
  }

  static WriteError invalid(String message) {
    return new WriteError(
        Code.INVALID_ARGUMENT, StorageErrorCode.STORAGE_ERROR_CODE_UNSPECIFIED, message);
  }

  StorageError toStorageError(String stream) {
    return StorageError.newBuilder()
        .setCode(storageCode)
        .setEntity(stream)
        .setErrorMessage(getMessage())
        .build();
  }

  Status toStatus(String stream) {
    Status.Builder status =
        Status.newBuilder().setCode(code.value()).setMessage(getMessage() + " Entity: " + stream);
    if (storageCode != StorageErrorCode.STORAGE_ERROR_CODE_UNSPECIFIED) {
      status.addDetails(Any.pack(toStorageError(stream)));
    }
    return status.build();
  }
}
