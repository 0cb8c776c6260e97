package dev.bqgate.sandbox.engine;

import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.statement.Script;
import dev.bqgate.dialect.syntax.statement.Statement;

/** Runs a request: one statement, or a script. */
final class ScriptRunner {
  private final Job job;

  ScriptRunner(Job job) {
    this.job = job;
  }

  QueryResult run(Script script) {
    Outcome last = new Outcome("SCRIPT");
    for (Statement statement : script.statements()) {
      last = Statements.run(job, statement, script.sourceOf(statement), job.request.destination);
      if (script.statements().size() > 1) {
        job.request.childListener.accept(
            last.result(job, script.sourceOf(statement), statement.at(), null));
        last.type = "SCRIPT";
        last.dml = null;
      }
    }
    return last.result(job, job.request.sql, Position.NONE, null);
  }
}
