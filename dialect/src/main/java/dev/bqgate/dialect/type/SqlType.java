package dev.bqgate.dialect.type;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A BigQuery type. {@code toString} is for messages: it does not quote field names. */
// The constants make Scalar's initializer depend on this one, but not the reverse: an interface
// without default methods is not initialized with its implementations.
@SuppressWarnings("ClassInitializationDeadlock")
public sealed interface SqlType {
  Scalar INT64 = Scalar.of(TypeKind.INT64);
  Scalar FLOAT64 = Scalar.of(TypeKind.FLOAT64);
  Scalar BOOL = Scalar.of(TypeKind.BOOL);
  Scalar NUMERIC = Scalar.of(TypeKind.NUMERIC);
  Scalar BIGNUMERIC = Scalar.of(TypeKind.BIGNUMERIC);
  Scalar STRING = Scalar.of(TypeKind.STRING);
  Scalar BYTES = Scalar.of(TypeKind.BYTES);
  Scalar DATE = Scalar.of(TypeKind.DATE);
  Scalar TIME = Scalar.of(TypeKind.TIME);
  Scalar DATETIME = Scalar.of(TypeKind.DATETIME);
  Scalar TIMESTAMP = Scalar.of(TypeKind.TIMESTAMP);
  Scalar JSON = Scalar.of(TypeKind.JSON);
  Scalar GEOGRAPHY = Scalar.of(TypeKind.GEOGRAPHY);
  Scalar INTERVAL = Scalar.of(TypeKind.INTERVAL);

  TypeKind kind();

  /** This type as an expression has it: without sizes, NOT NULL or descriptions at any depth. */
  SqlType unsized();

  /**
   * A type without parts.
   *
   * @param size the declared length of STRING or BYTES or precision of a decimal; 0 if undeclared
   * @param declaredScale the declared scale of a decimal that has a size
   */
  record Scalar(TypeKind kind, long size, int declaredScale) implements SqlType {
    public Scalar {
      if (kind == TypeKind.ARRAY || kind == TypeKind.STRUCT || kind == TypeKind.RANGE) {
        throw new IllegalArgumentException(kind + " needs the types of its parts");
      }
    }

    public static Scalar of(TypeKind kind) {
      return new Scalar(kind, 0, 0);
    }

    /** The most digits that a value of this decimal type can have. */
    public int precision() {
      if (size > 0) {
        return (int) size;
      }
      return kind == TypeKind.BIGNUMERIC ? 77 : 38;
    }

    /** The digits that this decimal type keeps after the point. */
    public int scale() {
      if (size > 0) {
        return declaredScale;
      }
      return kind == TypeKind.BIGNUMERIC ? 38 : 9;
    }

    @Override
    public Scalar unsized() {
      return size == 0 ? this : of(kind);
    }

    @Override
    public String toString() {
      if (size == 0) {
        return kind.name();
      }
      return kind + "(" + size + (declaredScale == 0 ? "" : ", " + declaredScale) + ")";
    }
  }

  record Array(SqlType element) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.ARRAY;
    }

    @Override
    public Array unsized() {
      return new Array(element.unsized());
    }

    @Override
    public String toString() {
      return "ARRAY<" + element + ">";
    }
  }

  /** A field without a name has the empty string for one. */
  record Struct(List<Field> fields) implements SqlType {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public TypeKind kind() {
      return TypeKind.STRUCT;
    }

    @Override
    public Struct unsized() {
      return new Struct(fields.stream().map(f -> Field.of(f.name(), f.type().unsized())).toList());
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(field -> (field.name() + " " + field.type()).strip())
          .collect(joining(", ", "STRUCT<", ">"));
    }
  }

  /** A range of DATE, DATETIME or TIMESTAMP. */
  record Range(Scalar element) implements SqlType {
    @Override
    public TypeKind kind() {
      return TypeKind.RANGE;
    }

    @Override
    public Range unsized() {
      return this;
    }

    @Override
    public String toString() {
      return "RANGE<" + element + ">";
    }
  }
}
