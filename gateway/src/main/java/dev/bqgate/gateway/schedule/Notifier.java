package dev.bqgate.gateway.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Callers;
import dev.bqgate.gateway.access.Login;
import dev.bqgate.gateway.config.Notifications;
import dev.bqgate.gateway.state.RunRecord;
import dev.bqgate.gateway.state.RunStatus;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells Pub/Sub of each finished run, and sends an e-mail about each failed one. */
record Notifier(Notifications destinations, Callers callers, Settings settings) {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final String TIMEOUT_MILLIS = "30000";

  /** A notification that cannot be sent is logged, and changes nothing about the run. */
  void finished(Schedule schedule, RunRecord run) {
    try {
      if (destinations.pubsubTopic().isPresent()) {
        Caller gateway = callers.of(Login.owner("notification"), settings, List.of());
        new PubSub(gateway.bigQuery())
            .publish(
                destinations.pubsubTopic().get(),
                describe(schedule, run).toString(),
                Map.of("eventType", "TRANSFER_RUN_FINISHED", "payloadFormat", "JSON_API_V1"));
      }
    } catch (SQLException e) {
      LOG.warn("Cannot publish the end of run {}: {}", run.id(), e.getMessage());
    }
    try {
      if (run.status() == RunStatus.FAILED && destinations.email().isPresent()) {
        mail(destinations.email().get(), schedule, run);
      }
    } catch (MessagingException e) {
      LOG.warn("Cannot send the e-mail about run {}: {}", run.id(), e.getMessage());
    }
  }

  /** The transfer service's TransferRun, so that its subscribers can read this too. */
  private static ObjectNode describe(Schedule schedule, RunRecord run) {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.put("name", "schedules/" + schedule.name() + "/runs/" + run.id());
    body.put("schedule", schedule.definition().shownSchedule());
    body.put("userId", run.owner());
    body.put("state", run.status().name());
    body.put("runTime", String.valueOf(run.runTime()));
    body.put("startTime", run.startedAt().toString());
    body.put("endTime", String.valueOf(run.finishedAt()));
    body.put("target", run.target());
    body.put("rowsWritten", run.rowsWritten());
    ObjectNode errorStatus = body.putObject("errorStatus");
    if (run.error() != null) {
      errorStatus.put("message", run.error());
    }
    return body;
  }

  private static void mail(Notifications.Email server, Schedule schedule, RunRecord run)
      throws MessagingException {
    Properties smtp = new Properties();
    smtp.setProperty("mail.smtp.host", server.host());
    smtp.setProperty("mail.smtp.port", Integer.toString(server.port()));
    smtp.setProperty("mail.from", server.from());
    for (String key : List.of("starttls.enable", "starttls.required", "ssl.checkserveridentity")) {
      smtp.setProperty("mail.smtp." + key, Boolean.toString(server.startTls()));
    }
    for (String key : List.of("connectiontimeout", "timeout", "writetimeout")) {
      smtp.setProperty("mail.smtp." + key, TIMEOUT_MILLIS);
    }
    MimeMessage message = new MimeMessage(Session.getInstance(smtp));
    message.setFrom(server.from());
    message.setRecipients(Message.RecipientType.TO, String.join(",", server.to()));
    message.setSubject("bqgate: the schedule " + schedule.name() + " failed", UTF_8.name());
    message.setText(
        "Run %s, for %s, failed.\n\n%s\n\n%s\n"
            .formatted(run.id(), run.runTime(), run.error(), run.statement()),
        UTF_8.name());
    Transport.send(message, server.user().orElse(null), server.password().orElse(null));
  }
}
