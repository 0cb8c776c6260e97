package dev.bqgate.gateway.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.gateway.config.Config;
import dev.bqgate.gateway.config.Home;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttachedDatabasesTest {
  @TempDir Path directory;

  private AttachedDatabases open(String config) throws Exception {
    Home home = Home.at(directory);
    Files.writeString(home.configFile(), config);
    return AttachedDatabases.open(home, Config.read(home, Map.of()));
  }

  private static String first(AttachedDatabases databases, String name, String sql)
      throws SQLException {
    try (Connection connection = databases.find(name).orElseThrow().connect();
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      return rows.getMetaData().getColumnLabel(1) + "=" + rows.getObject(1);
    }
  }

  @Test
  void localKeepsLetterCaseMatchesWithoutItAndSurvivesARestart() throws Exception {
    try (AttachedDatabases databases = open("")) {
      first(databases, "local", "CREATE SCHEMA mine");
      first(databases, "local", "CREATE TABLE mine.Orders AS SELECT 7 AS orderId");
    }
    try (AttachedDatabases databases = open("")) {
      assertThat(first(databases, "LOCAL", "SELECT * FROM mine.ORDERS")).isEqualTo("orderId=7");
    }
  }

  @Test
  void localWritesEachCommitAtOnce() throws Exception {
    String sql =
        "SELECT SETTING_VALUE v FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME='WRITE_DELAY'";
    try (AttachedDatabases databases = open("")) {
      assertThat(first(databases, "local", sql)).isEqualTo("v=0");
    }
  }

  @Test
  void anInterruptDoesNotCloseLocalForEveryone() throws Exception {
    try (AttachedDatabases databases = open("");
        Connection connection = databases.find("local").orElseThrow().connect()) {
      Thread.currentThread().interrupt();
      try {
        connection.createStatement().execute("CREATE TABLE t AS SELECT 7 AS n");
      } finally {
        Thread.interrupted();
      }

      assertThat(first(databases, "local", "SELECT n FROM t")).isEqualTo("n=7");
    }
  }

  @Test
  void localRefusesFilesCodeAndOtherDatabases() throws Exception {
    Path secret = Files.writeString(directory.resolve("secret.csv"), "a\n1\n");
    Path written = directory.resolve("written");
    String state = "jdbc:h2:" + directory.resolve("data/state");
    try (AttachedDatabases databases = open("")) {
      first(databases, "local", "CREATE TABLE t(a INT)");
      for (String sql :
          List.of(
              "SELECT FILE_READ('" + secret + "')",
              "SELECT * FROM CSVREAD('" + secret + "')",
              "SELECT FILE_WRITE('x', '" + written + "')",
              "CALL CSVWRITE('" + written + "', 'SELECT 1')",
              "RUNSCRIPT FROM '" + secret + "'",
              "SCRIPT TO '" + written + "'",
              "BACKUP TO '" + written + "'",
              "CREATE ALIAS home FOR 'java.lang.System.getProperty(java.lang.String)'",
              "CREATE TRIGGER g BEFORE INSERT ON t CALL 'java.lang.Object'",
              "CREATE TABLE e(a INT) ENGINE \"java.lang.Object\"",
              "CREATE LINKED TABLE l('', '" + state + "', 'sa', '', 'runs')",
              "SELECT * FROM LINK_SCHEMA('s', '', '" + state + "', 'sa', '', 'PUBLIC')",
              "ALTER USER CLIENT ADMIN TRUE",
              "SET WRITE_DELAY 500",
              "SHUTDOWN")) {
        assertThatThrownBy(() -> first(databases, "local", sql), sql)
            .hasMessageContaining("Admin rights are required");
      }
    }
    assertThat(written).doesNotExist();
  }

  @Test
  void localNeverDeserializesAClientsBytes() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject("harmless");
    }
    String sql = "SELECT CAST(X'" + HexFormat.of().formatHex(bytes.toByteArray()) + "' AS OTHER)";
    try (AttachedDatabases databases = open("")) {
      assertThatThrownBy(() -> first(databases, "local", sql))
          .hasMessageContaining("does not hold Java objects");
    }
  }

  @Test
  void aClientCannotLockOthersOutOfLocalByChangingItsPassword() throws Exception {
    try (AttachedDatabases databases = open("");
        Connection first = databases.find("local").orElseThrow().connect()) {
      first.createStatement().execute("SET PASSWORD 'mine'");

      assertThat(first(databases, "local", "SELECT 1 AS a")).isEqualTo("a=1");
    }
  }

  @Test
  void aDriverComesFromAJarInTheHome() throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Acme.java"),
            """
            public class Acme extends org.h2.Driver {
              public boolean acceptsURL(String url) { return url.startsWith("jdbc:acme:"); }
              public java.sql.Connection connect(String url, java.util.Properties info)
                  throws java.sql.SQLException { return super.connect("jdbc:h2:mem:", info); }
            }
            """);
    Path h2 =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ToolProvider.getSystemJavaCompiler()
        .run(null, null, null, "-cp", h2.toString(), source.toString());
    Path jar = Home.at(directory).drivers().resolve("acme.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("Acme.class"));
      Files.copy(directory.resolve("Acme.class"), out);
      out.putNextEntry(new JarEntry("META-INF/services/" + Driver.class.getName()));
      out.write(new byte[] {'A', 'c', 'm', 'e'});
    }

    try (AttachedDatabases databases = open("databases: {acme: {url: 'jdbc:acme:x'}}")) {
      assertThat(databases.find("acme").orElseThrow().kind())
          .isEqualTo(AttachedDatabase.Kind.OTHER);
      assertThat(first(databases, "acme", "SELECT 1 AS a")).isEqualTo("A=1");
    }
  }

  @Test
  void aMissingDriverIsNamedWithoutTheUrl() {
    assertThatThrownBy(() -> open("databases: {erp: {url: 'jdbc:acme://x?password=hunter2'}}"))
        .hasMessageContainingAll("erp", "drivers")
        .hasMessageNotContaining("hunter2");
  }
}
