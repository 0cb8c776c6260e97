package dev.bqgate.gateway.session;

import dev.bqgate.gateway.access.Login;
import java.sql.SQLException;
import java.util.Map;

/** Opens sessions, for users who have been authenticated or on whose behalf a schedule runs. */
public interface SessionSource {
  Session openSession(Login login, Map<String, String> properties) throws SQLException;
}
