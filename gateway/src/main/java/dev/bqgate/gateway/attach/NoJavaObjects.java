package dev.bqgate.gateway.attach;

import java.io.NotSerializableException;
import org.h2.api.JavaObjectSerializer;

/** Keeps H2 from deserializing bytes that a client's SQL supplied, which could run code. */
public final class NoJavaObjects implements JavaObjectSerializer {
  @Override
  public byte[] serialize(Object object) throws NotSerializableException {
    throw refusal();
  }

  @Override
  public Object deserialize(byte[] bytes) throws NotSerializableException {
    throw refusal();
  }

  private static NotSerializableException refusal() {
    return new NotSerializableException("The database local does not hold Java objects");
  }
}
