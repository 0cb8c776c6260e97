package dev.bqgate.gateway.transfer.importing.cell;

/**
 * A column of the target, as its database describes it.
 *
 * @param size the most digits, characters or bytes; 0 if there is no limit
 * @param scale the digits after the point of a decimal or of a second
 * @param isPadded whether the database fills a shorter value up to the size
 */
public record TargetColumn(
    String name,
    ColumnKind kind,
    String typeName,
    int size,
    int scale,
    boolean isPadded,
    boolean isNullable) {

  /** The type as it would be declared. */
  public String type() {
    return switch (kind) {
      case DECIMAL -> size == 0 ? typeName : typeName + "(" + size + ", " + scale + ")";
      case TEXT, BINARY -> size == 0 ? typeName : typeName + "(" + size + ")";
      case TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE ->
          typeName.replaceFirst("^\\w+", "$0(" + scale + ")");
      default -> typeName;
    };
  }
}
