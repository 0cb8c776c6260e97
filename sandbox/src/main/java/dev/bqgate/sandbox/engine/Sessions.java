package dev.bqgate.sandbox.engine;

import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.fault.ApiException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The open sessions. Each runs one query at a time. */
final class Sessions {
  private final Catalog catalog;
  private final Map<String, Session> open = new HashMap<>();
  private final Set<Session> busy = new HashSet<>();

  Sessions(Catalog catalog) {
    this.catalog = catalog;
  }

  synchronized String create(String project, @Nullable String location) {
    Session session = new Session(project, location);
    open.put(session.id, session);
    return session.id;
  }

  synchronized Optional<Session> find(@Nullable String id) {
    return Optional.ofNullable(id).map(open::get);
  }

  /** Takes the request's session, or one that lasts until it is released. */
  synchronized Session acquire(QueryRequest request, String location) {
    Session session =
        request.session == null ? new Session(request.project, location) : get(request.session);
    if (session.location != null && !location.equalsIgnoreCase(session.location)) {
      throw ApiException.invalid(
          "The session is in location " + session.location + ", not in " + location);
    }
    if (!busy.add(session)) {
      throw new ApiException(
          400,
          "resourcesExceeded",
          "Another job is running in this session. A session runs one query at a time.");
    }
    session.location = location;
    return session;
  }

  synchronized void release(Session session) {
    busy.remove(session);
    if (!open.containsKey(session.id)) {
      session.end(catalog);
    }
  }

  /** Ends a session, at once or when its query finishes. */
  synchronized void abort(String id) {
    Session session = get(id);
    open.remove(id);
    if (!busy.contains(session)) {
      session.end(catalog);
    }
  }

  private Session get(String id) {
    return find(id)
        .orElseThrow(
            () ->
                ApiException.invalid(
                    "Invalid input session id: " + id + " has expired or never existed."));
  }
}
