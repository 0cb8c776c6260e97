package dev.bqgate.gateway.config;

import java.util.List;
import java.util.Optional;

/**
 * Where news of scheduled runs goes.
 *
 * @param pubsubTopic told of every finished run, as {@code projects/P/topics/T}
 * @param email told of failures
 */
public record Notifications(Optional<String> pubsubTopic, Optional<Email> email) {

  /** An SMTP server and the addresses to write to. */
  public record Email(
      String host,
      int port,
      boolean startTls,
      Optional<String> user,
      Optional<String> password,
      String from,
      List<String> to) {

    private static Email read(Section section) throws ConfigException {
      section.allowing("host", "port", "starttls", "user", "password", "from", "to");
      if (section.texts("to").isEmpty()) {
        throw section.mistake("to", "needs at least one address");
      }
      return new Email(
          section.requiredText("host"),
          section.value("port", Quantities::port).orElse(587),
          section.value("starttls", Quantities::flag).orElse(true),
          section.text("user"),
          section.text("password"),
          section.requiredText("from"),
          section.texts("to"));
    }

    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  static Notifications read(Section section) throws ConfigException {
    section.allowing("pubsub_topic", "email");
    Optional<String> topic = section.text("pubsub_topic");
    if (topic.isPresent() && !topic.get().matches("projects/[^/]+/topics/[^/]+")) {
      throw section.mistake("pubsub_topic", "must have the form projects/PROJECT/topics/TOPIC");
    }
    return new Notifications(
        topic,
        section.has("email")
            ? Optional.of(Email.read(section.section("email")))
            : Optional.empty());
  }
}
