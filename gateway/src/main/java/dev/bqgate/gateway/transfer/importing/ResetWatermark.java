package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.procedure.Procedure;
import dev.bqgate.gateway.state.WatermarkList;
import dev.bqgate.gateway.transfer.importing.table.ImportedColumns;
import dev.bqgate.gateway.transfer.importing.table.TargetName;
import dev.bqgate.gateway.transfer.importing.table.TargetTable;
import dev.bqgate.gateway.transfer.importing.table.TargetWatermarks;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import dev.bqgate.gateway.transfer.incremental.Watermark;
import dev.bqgate.gateway.transfer.incremental.WatermarkKey;
import dev.bqgate.gateway.transfer.incremental.WatermarkReset;
import dev.bqgate.gateway.transfer.incremental.WatermarkTable;
import dev.bqgate.gateway.transfer.staging.Recovery;
import dev.bqgate.gateway.transfer.staging.WriteContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code CALL bqgate.reset_watermark(…)}, for the target of an import or of an export. */
final class ResetWatermark {
  private static final Argument<String> TARGET =
      Argument.text("target", "The target of an import or an export.").required();

  static final Procedure PROCEDURE =
      Procedure.named(
              "reset_watermark",
              Role.WRITER,
              "Forgets or moves the position of an incremental import or export. The target's rows"
                  + " stay, so an append that goes back adds them again.")
          .taking(
              TARGET,
              WatermarkReset.POSITION,
              WatermarkReset.KEEP_POSITION,
              IncrementalArguments.WATERMARK_NAME)
          .checking(WatermarkReset::check)
          .returning(
              Field.of("target", SqlType.STRING),
              Field.of("old_watermark", SqlType.STRING),
              Field.of("watermark", SqlType.STRING))
          .example("target => 'local.orders', position => '2026-07-01 00:00:00'")
          .givingRow(ResetWatermark::reset);

  private ResetWatermark() {}

  private static List<@Nullable String> reset(Call call) throws SQLException {
    String target = call.get(TARGET);
    String first = target.strip().replaceAll("[`\"]", "").split("\\.", 2)[0];
    try {
      if (call.caller().isAttached(first)) {
        return resetImport(call, TargetName.parse(target));
      }
      return resetExport(call, WriteContext.of(call.caller(), call.state(), call.cancellation()));
    } catch (IllegalArgumentException e) {
      throw call.arguments().mistake("target %s.", String.valueOf(e.getMessage()));
    }
  }

  private static List<@Nullable String> resetImport(Call call, TargetName name)
      throws SQLException {
    try (TargetTable target = TargetTable.open(call.caller(), name, call.cancellation())) {
      target.holdUntilClosed(call.lockTarget(target.lockName()));
      WatermarkKey key = IncrementalArguments.key(call.arguments(), target.name());
      TargetWatermarks stored = target.watermarks();
      Optional<Watermark> old = stored.load(key.name());
      Optional<Watermark> next = WatermarkReset.apply(call.arguments(), old);
      if (next.isPresent()) {
        stored.prepare();
        stored.replace(key.name(), old, next.get());
      } else if (old.isPresent()) {
        stored.delete(key.name());
      }
      target.commit();
      boolean hadColumns = new ImportedColumns(call.state().tables(), key).forget();
      if (old.isEmpty() && next.isEmpty() && !hadColumns) {
        throw nothingToReset(key);
      }
      return report(call, key, "import", old, next);
    }
  }

  @SuppressWarnings("try") // The lock is only there to be held.
  private static List<@Nullable String> resetExport(Call call, WriteContext context)
      throws SQLException {
    TableName table = context.table(call.get(TARGET));
    WatermarkKey key = IncrementalArguments.key(call.arguments(), table.toString());
    try (var unused = call.lockTarget(key.target());
        Connection state = call.state().dataSource().getConnection()) {
      // An export that crashed would otherwise put its watermark in place later.
      Recovery.before(context.holding(key.target()), table);
      state.setAutoCommit(false);
      Optional<Watermark> old = WatermarkTable.IN_STATE.load(state, key.id());
      Optional<Watermark> next = WatermarkReset.apply(call.arguments(), old);
      if (next.isPresent()) {
        WatermarkTable.IN_STATE.replace(state, key.id(), old, next.get());
      } else if (old.isPresent()) {
        WatermarkTable.IN_STATE.delete(state, key.id());
      } else {
        throw nothingToReset(key);
      }
      state.commit();
      return report(call, key, "export", old, next);
    }
  }

  private static List<@Nullable String> report(
      Call call,
      WatermarkKey key,
      String direction,
      Optional<Watermark> old,
      Optional<Watermark> next)
      throws SQLException {
    WatermarkList list = call.state().watermarks();
    if (next.isPresent()) {
      list.put(next.get().listed(key, direction, call.caller().name()));
    } else {
      list.remove(key.target(), key.name());
    }
    return Arrays.<@Nullable String>asList(
        key.target(),
        old.map(Watermark::positionText).orElse(null),
        next.map(Watermark::positionText).orElse(null));
  }

  private static SQLException nothingToReset(WatermarkKey key) {
    return SqlState.NOT_FOUND.error(
        "%s has no watermark%s. bqgate.watermarks lists those there are."
            .formatted(key.target(), key.name().isEmpty() ? "" : " named " + key.name()));
  }
}
