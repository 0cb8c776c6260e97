package dev.bqgate.dialect.syntax.parser;

import static dev.bqgate.dialect.syntax.parser.Builders.each;
import static dev.bqgate.dialect.syntax.parser.Contexts.integer;
import static dev.bqgate.dialect.syntax.parser.Contexts.name;
import static dev.bqgate.dialect.syntax.parser.ParseRun.at;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.OptionContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.StructFieldContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.StructTypeContext;
import dev.bqgate.dialect.syntax.grammar.GoogleSqlParser.TypeContext;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.util.List;
import java.util.Set;

/** Builds types from their parse trees. */
final class TypeBuilder {
  private static final Set<TypeKind> RANGE_ELEMENTS =
      Set.of(TypeKind.DATE, TypeKind.DATETIME, TypeKind.TIMESTAMP);
  private static final Set<TypeKind> COMPOSITE =
      Set.of(TypeKind.ARRAY, TypeKind.STRUCT, TypeKind.RANGE);

  private TypeBuilder() {}

  static SqlType type(TypeContext context) {
    if (context.structType() != null) {
      return struct(context.structType());
    }
    if (context.kind == null) {
      return scalar(context);
    }
    return context.kind.getText().equalsIgnoreCase("ARRAY")
        ? array(context.type())
        : range(context.type());
  }

  static SqlType.Array array(TypeContext element) {
    SqlType type = type(element);
    if (type instanceof SqlType.Array) {
      throw new SyntaxException("Arrays of arrays are not supported", at(element));
    }
    return new SqlType.Array(type);
  }

  static SqlType.Range range(TypeContext element) {
    if (type(element) instanceof SqlType.Scalar scalar && RANGE_ELEMENTS.contains(scalar.kind())) {
      return new SqlType.Range(scalar);
    }
    throw new SyntaxException(
        "Unsupported type: RANGE<" + element.getText() + "> is not supported", at(element));
  }

  static SqlType.Struct struct(StructTypeContext context) {
    return new SqlType.Struct(each(context.structField(), TypeBuilder::field));
  }

  private static Field field(StructFieldContext context) {
    String description = null;
    if (context.optionList() != null) {
      for (OptionContext option : context.optionList().option()) {
        if (name(option.identifier()).equalsIgnoreCase("description")
            && new QueryBuilder().expression(option.expression())
                instanceof Expression.StringLiteral text) {
          description = text.value();
        }
      }
    }
    String name = context.identifier() == null ? "" : name(context.identifier());
    return new Field(name, type(context.type()), context.notNull != null, description);
  }

  private static SqlType scalar(TypeContext context) {
    String name = Identifiers.unquote(context.getStart().getText());
    TypeKind kind =
        TypeKind.named(name)
            // FLOAT and RECORD are names in table schemas, but not in GoogleSQL.
            .filter(found -> !COMPOSITE.contains(found) && !name.equalsIgnoreCase("FLOAT"))
            .orElseThrow(() -> new SyntaxException("Type not found: " + name, at(context)));
    List<Long> sizes = each(context.INTEGER(), size -> integer(size, ""));
    if (sizes.isEmpty()) {
      return SqlType.Scalar.of(kind);
    }
    long size = sizes.get(0);
    long scale = sizes.size() == 2 ? sizes.get(1) : 0;
    boolean valid =
        switch (kind) {
          case STRING, BYTES -> sizes.size() == 1;
          case NUMERIC -> scale <= 9 && scale <= size && size <= scale + 29;
          case BIGNUMERIC -> scale <= 38 && scale <= size && size <= scale + 38;
          default -> false;
        };
    if (!valid || size == 0) {
      throw new SyntaxException("Invalid type parameters in " + context.getText(), at(context));
    }
    return new SqlType.Scalar(kind, size, (int) scale);
  }
}
