package dev.bqgate.gateway.cloudstorage;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;

/** Bytes to upload. If the upload has to start over, they are asked for again. */
@FunctionalInterface
public interface Content {
  void writeTo(OutputStream out) throws IOException, SQLException;
}
