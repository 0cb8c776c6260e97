package dev.bqgate.sandbox.rest;

import static dev.bqgate.sandbox.rest.Resources.DATASET;
import static dev.bqgate.sandbox.rest.Resources.PAGE_SIZE;
import static dev.bqgate.sandbox.rest.Resources.PROJECT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.engine.catalog.Dataset;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import dev.bqgate.sandbox.http.Reply;
import dev.bqgate.sandbox.http.Router;
import java.util.List;
import java.util.stream.Stream;

/** The routes for projects, datasets and routines. */
public final class DatasetsApi {
  private static final List<String> LISTED_DATASET =
      List.of("kind", "id", "datasetReference", "labels", "friendlyName", "location", "type");
  private static final List<String> LISTED_ROUTINE =
      List.of(
          "etag",
          "routineReference",
          "routineType",
          "creationTime",
          "lastModifiedTime",
          "language");

  private final Catalog catalog;
  private final String homeProject;

  /** The home project is listed even while it has no datasets. */
  public DatasetsApi(Catalog catalog, String homeProject) {
    this.catalog = catalog;
    this.homeProject = homeProject;
  }

  public void addRoutes(Router router) {
    router.add(Call.PROJECTS_LIST, "GET", Resources.PROJECTS, this::listProjects);
    router.add(Call.DATASETS_LIST, "GET", PROJECT + "/datasets", this::list);
    router.add(Call.DATASETS_INSERT, "POST", PROJECT + "/datasets", this::insert);
    router.add(Call.DATASETS_GET, "GET", DATASET, this::get);
    router.add(Call.DATASETS_PATCH, "PATCH,PUT", DATASET, this::patch);
    router.add(Call.DATASETS_DELETE, "DELETE", DATASET, this::delete);
    router.add(Call.ROUTINES_LIST, "GET", DATASET + "/routines", this::listRoutines);
    router.add(Call.ROUTINES_GET, "GET", DATASET + "/routines/{routine}", this::getRoutine);
  }

  private Reply listProjects(Exchange exchange) {
    List<String> projects =
        Stream.concat(Stream.of(homeProject), catalog.projects().stream()).distinct().toList();
    ObjectNode reply = Json.resource("bigquery#projectList").put("totalItems", projects.size());
    exchange.page(reply, "projects", projects, PAGE_SIZE, id -> id, DatasetsApi::project);
    return Reply.json(reply);
  }

  private Reply list(Exchange exchange) {
    if (exchange.parameter("filter") != null) {
      throw ApiException.notImplemented("filters in datasets.list");
    }
    List<Dataset> datasets =
        catalog.datasets(exchange.path("project")).stream()
            .filter(dataset -> exchange.flag("all") || !dataset.id().startsWith("_"))
            .toList();
    ObjectNode reply = Resources.list("bigquery#datasetList");
    exchange.page(
        reply,
        "datasets",
        datasets,
        PAGE_SIZE,
        Dataset::id,
        dataset -> Resources.summary(dataset.resource(), LISTED_DATASET));
    return Reply.json(reply);
  }

  private Reply insert(Exchange exchange) {
    ObjectNode body = Resources.body(exchange);
    return reply(
        exchange,
        catalog.createDataset(
            exchange.path("project"),
            Json.required(body.path("datasetReference"), "datasetId"),
            body));
  }

  private Reply get(Exchange exchange) {
    return reply(exchange, catalog.dataset(exchange.path("project"), exchange.path("dataset")));
  }

  private Reply patch(Exchange exchange) {
    return reply(
        exchange,
        catalog.updateDataset(
            exchange.path("project"), exchange.path("dataset"), Resources.change(exchange)));
  }

  private Reply delete(Exchange exchange) {
    catalog.deleteDataset(
        exchange.path("project"), exchange.path("dataset"), exchange.flag("deleteContents"));
    return Reply.empty(204);
  }

  private Reply listRoutines(Exchange exchange) {
    String type = exchange.parameter("filter", "").replace("routineType:", "");
    boolean whole = exchange.parameter("readMask") != null;
    List<ObjectNode> routines =
        routines(exchange)
            .filter(routine -> type.isEmpty() || routine.path("routineType").asText().equals(type))
            .toList();
    ObjectNode reply = Json.object();
    exchange.page(
        reply,
        "routines",
        routines,
        PAGE_SIZE,
        DatasetsApi::routineId,
        routine -> whole ? routine : Resources.summary(routine, LISTED_ROUTINE));
    return Reply.json(reply);
  }

  private Reply getRoutine(Exchange exchange) {
    String id = exchange.path("routine");
    return Reply.json(
        routines(exchange)
            .filter(routine -> routineId(routine).equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    ApiException.notFound(
                        "Routine "
                            + exchange.path("project")
                            + ":"
                            + exchange.path("dataset")
                            + "."
                            + id)));
  }

  private Stream<ObjectNode> routines(Exchange exchange) {
    return catalog.routines(exchange.path("project"), exchange.path("dataset")).stream();
  }

  private static String routineId(JsonNode routine) {
    return routine.at("/routineReference/routineId").asText();
  }

  private static JsonNode project(String id) {
    ObjectNode project = Json.resource("bigquery#project").put("id", id).put("friendlyName", id);
    project
        .put("numericId", Integer.toUnsignedString(id.hashCode()))
        .putObject("projectReference")
        .put("projectId", id);
    return project;
  }

  private static Reply reply(Exchange exchange, Dataset dataset) {
    ObjectNode resource =
        Resources.linked(
            exchange, dataset.resource(), dataset.project() + "/datasets/" + dataset.id());
    if (!resource.has("access")) {
      resource
          .putArray("access")
          .addObject()
          .put("role", "OWNER")
          .put("specialGroup", "projectOwners");
    }
    return Reply.json(resource);
  }
}
