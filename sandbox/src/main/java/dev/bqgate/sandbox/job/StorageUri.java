package dev.bqgate.sandbox.job;

import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.gcs.ObjectStore;
import dev.bqgate.sandbox.gcs.StoredObject;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code gs://} address in a job. It may hold one {@code *}, which crosses folders. */
record StorageUri(String bucket, String prefix, boolean hasWildcard, String suffix) {
  private static final Pattern FORM = Pattern.compile("gs://([^/*]+)/(?=.)([^*]*)(\\*?)([^*]*)");

  static StorageUri parse(String uri) {
    Matcher parts = FORM.matcher(uri);
    if (!parts.matches() || uri.indexOf("//", "gs://".length()) >= 0) {
      throw ApiException.invalid(
          "Invalid URI "
              + uri
              + ". It must be gs://bucket/object, with at most one * and no consecutive slashes in the object's name.");
    }
    return new StorageUri(
        parts.group(1), parts.group(2), !parts.group(3).isEmpty(), parts.group(4));
  }

  /** The objects at this address. Throws the service's 404 if there are none. */
  List<StoredObject> matches(ObjectStore objects) {
    List<StoredObject> found =
        hasWildcard
            ? objects.list(bucket, prefix).stream()
                .filter(object -> object.name().substring(prefix.length()).endsWith(suffix))
                .toList()
            : objects.find(bucket, prefix).stream().toList();
    if (found.isEmpty()) {
      throw ApiException.notFound((hasWildcard ? "Uris " : "URI ") + this);
    }
    return found;
  }

  /** The name of an extract's file. */
  String shard(long index) {
    return hasWildcard ? prefix + "%012d".formatted(index) + suffix : prefix;
  }

  @Override
  public String toString() {
    return "gs://" + bucket + "/" + prefix + (hasWildcard ? "*" : "") + suffix;
  }
}
