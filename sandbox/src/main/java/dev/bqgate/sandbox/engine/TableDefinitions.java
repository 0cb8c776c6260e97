package dev.bqgate.sandbox.engine;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.engine.catalog.Partitioning;
import dev.bqgate.sandbox.engine.catalog.Schemas;
import dev.bqgate.sandbox.engine.catalog.Table;
import dev.bqgate.sandbox.engine.compile.Compiler;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.fault.ApiException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Creates and changes tables from their REST resources, for both the API and DDL. */
final class TableDefinitions {
  private final Job job;
  private final Catalog catalog;

  TableDefinitions(Job job) {
    this.job = job;
    this.catalog = job.catalog();
  }

  Table create(TableName name, ObjectNode resource) {
    ObjectNode definition = catalog.define(name, withDerivedSchema(name, resource.deepCopy()));
    return catalog.exclusively(
        () -> {
          if (catalog.findTable(name).isPresent()) {
            throw ApiException.duplicate("Table " + Table.id(name));
          }
          return catalog.replace(name, definition, noRows(definition));
        });
  }

  Table update(TableName name, UnaryOperator<ObjectNode> change) {
    return catalog.exclusively(
        () -> {
          Table old = catalog.table(name);
          ObjectNode changed =
              change.apply(old.resource()).deepCopy().put("location", old.location());
          changed.putIfAbsent("schema", old.definition().get("schema"));
          boolean sameQuery = Table.viewQuery(changed).equals(Table.viewQuery(old.definition()));
          ObjectNode definition =
              Catalog.check(name, sameQuery ? changed : withDerivedSchema(name, changed));
          List<Field> fields = Schemas.fields(definition.path("schema"));
          if (old.isStored()) {
            Schemas.checkUpdate(old.fields(), fields);
            if (Partitioning.of(definition, fields).isPresent() != old.partitioning().isPresent()) {
              throw ApiException.invalid("Cannot change the partitioning of " + Table.id(name));
            }
          }
          return publish(
              old,
              definition,
              old.isStored()
                  ? old.stored().as(Table.storedFields(definition))
                  : noRows(definition));
        });
  }

  /** Gives a table another definition, and its rows under that definition's fields. */
  Table publish(Table old, ObjectNode definition, Rows rows) {
    Rows stored = rows.stored();
    return catalog.publish(
        now -> old.withDefinition(definition).withRows(stored, stored.none(), false, now));
  }

  Rows noRows(ObjectNode definition) {
    return new Rows(job.backing.database(), Table.storedFields(definition), List.of());
  }

  /** Adds the schema of a GoogleSQL view, or of an external table that has none. */
  ObjectNode withDerivedSchema(TableName name, ObjectNode definition) {
    Optional<String> query = Table.viewQuery(definition);
    if (query.isPresent() && !Table.isLegacyView(definition)) {
      definition.set(
          "schema", Schemas.json(viewFields(name, GoogleSql.parseQuery(query.get()), List.of())));
    } else if (definition.get("externalDataConfiguration") instanceof ObjectNode external
        && definition.path("schema").path("fields").isEmpty()) {
      definition.set(
          "schema",
          external.hasNonNull("schema")
              ? external.get("schema")
              : Schemas.json(job.backing.external().read(external, List.of()).fields()));
    }
    return definition;
  }

  List<Field> viewFields(TableName view, Query query, List<String> names) {
    Compiler compiler = job.newCompiler();
    Compiler.Plan plan = compiler.inView(view, () -> compiler.plan(query));
    job.backing.database().validate(plan.sql());
    if (!names.isEmpty() && names.size() != plan.fields().size()) {
      throw invalidQuery(
          query,
          "The number of view column names does not match the number of columns in the query");
    }
    return named(
        query,
        names.isEmpty()
            ? plan.fields()
            : IntStream.range(0, names.size())
                .mapToObj(i -> Field.of(names.get(i), plan.fields().get(i).type()))
                .toList());
  }

  static List<Field> named(Query query, List<Field> fields) {
    int anonymous = Field.indexOf(fields, "");
    if (anonymous >= 0) {
      throw invalidQuery(
          query,
          "The columns of a table or view must be named, but column "
              + (anonymous + 1)
              + " has no name");
    }
    return fields;
  }
}
