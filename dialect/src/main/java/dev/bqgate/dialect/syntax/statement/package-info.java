/** The GoogleSQL tree of statements: DML, DDL, transactions and scripting. */
@NullMarked
package dev.bqgate.dialect.syntax.statement;

import org.jspecify.annotations.NullMarked;
