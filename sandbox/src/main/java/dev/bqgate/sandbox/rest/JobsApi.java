package dev.bqgate.sandbox.rest;

import static dev.bqgate.sandbox.rest.Resources.PROJECT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import dev.bqgate.sandbox.http.Reply;
import dev.bqgate.sandbox.http.Router;
import dev.bqgate.sandbox.http.Uploads;
import dev.bqgate.sandbox.job.Job;
import dev.bqgate.sandbox.job.Jobs;
import java.util.List;
import java.util.Objects;

/** The routes for Job resources. */
public final class JobsApi {
  private static final String JOBS = PROJECT + "/jobs";
  private static final String JOB = JOBS + "/{job}";

  private final Jobs jobs;

  public JobsApi(Jobs jobs) {
    this.jobs = jobs;
  }

  public void addRoutes(Router router, Uploads uploads) {
    router.add(Call.JOBS_INSERT, "POST", JOBS, this::insert);
    router.add(Call.JOBS_LIST, "GET", JOBS, this::list);
    router.add(
        Call.JOBS_GET,
        "GET",
        JOB,
        exchange -> Reply.json(linked(exchange, find(jobs, exchange).settle())));
    router.add(Call.JOBS_CANCEL, "POST", JOB + "/cancel", this::cancel);
    router.add(Call.JOBS_DELETE, "DELETE", JOB + "/delete", this::delete);
    uploads.addRoutes(
        router, "/upload" + JOBS, Call.JOBS_UPLOAD, Call.JOBS_UPLOAD_CHUNK, this::upload);
  }

  static Job find(Jobs jobs, Exchange exchange) {
    return jobs.get(exchange.path("project"), exchange.path("job"), exchange.parameter("location"));
  }

  /** As with BigQuery, a short query is DONE in the reply, and a client must poll for the rest. */
  private Reply insert(Exchange exchange) {
    ObjectNode resource = Resources.body(exchange);
    Job job = jobs.submit(exchange.path("project"), resource, null);
    return Reply.json(
        linked(exchange, resource.path("configuration").has("query") ? job.settle() : job));
  }

  private Uploads.Completion upload(Exchange exchange, ObjectNode resource) {
    String project = exchange.path("project");
    jobs.requireUnused(project, resource.at("/jobReference/jobId").asText());
    return content -> linked(exchange, jobs.submit(project, resource, content));
  }

  private Reply list(Exchange exchange) {
    String states = exchange.parameter("stateFilter", "done,running");
    long earliest = exchange.number("minCreationTime", 0);
    long latest = exchange.number("maxCreationTime", Long.MAX_VALUE);
    List<Job> matching =
        jobs.list(exchange.path("project")).stream()
            .filter(job -> Objects.equals(job.parentId(), exchange.parameter("parentJobId")))
            .filter(job -> states.contains(job.isDone() ? "done" : "running"))
            .filter(job -> job.creationTime() >= earliest && job.creationTime() <= latest)
            .toList();
    boolean full = exchange.parameter("projection", "").equalsIgnoreCase("full");
    ObjectNode reply = Resources.list("bigquery#jobList");
    exchange.page(
        reply,
        "jobs",
        matching,
        Resources.PAGE_SIZE,
        JobsApi::newestFirst,
        job -> listed(job, full));
    return Reply.json(reply);
  }

  private Reply cancel(Exchange exchange) {
    Job job = find(jobs, exchange);
    job.cancel();
    return Reply.json(
        Json.resource("bigquery#jobCancelResponse").set("job", linked(exchange, job)));
  }

  private Reply delete(Exchange exchange) {
    Job job = find(jobs, exchange);
    if (!job.isDone()) {
      throw ApiException.invalid("Job " + job.reference() + " is still running.");
    }
    jobs.forget(job);
    return Reply.json(Json.object());
  }

  private static String newestFirst(Job job) {
    return Long.toString(Long.MAX_VALUE - job.sequence());
  }

  private static JsonNode listed(Job job, boolean full) {
    ObjectNode entry = job.resource();
    entry.set("state", entry.at("/status/state"));
    if (entry.path("status").has("errorResult")) {
      entry.set("errorResult", entry.at("/status/errorResult"));
    }
    return full ? entry : entry.without("configuration");
  }

  private static ObjectNode linked(Exchange exchange, Job job) {
    return Resources.linked(
        exchange, job.resource(), job.reference().project() + "/jobs/" + job.reference().id());
  }
}
