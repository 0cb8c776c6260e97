package dev.bqgate.gateway.transfer.incremental;

import dev.bqgate.dialect.syntax.Literals;

/**
 * Which watermark a run uses.
 *
 * @param target the target's full name
 * @param name empty unless several sources feed the target
 */
public record WatermarkKey(String target, String name) {

  /** The call that resets this watermark, for messages. {@code more} is further arguments. */
  public String resetCall(String more) {
    return "CALL bqgate.reset_watermark(target => "
        + Literals.string(target)
        + (name.isEmpty() ? "" : ", watermark_name => " + Literals.string(name))
        + (more.isEmpty() ? "" : ", " + more)
        + ")";
  }

  /** Its key in a {@link WatermarkTable}. */
  public String id() {
    return name + "/" + target;
  }
}
