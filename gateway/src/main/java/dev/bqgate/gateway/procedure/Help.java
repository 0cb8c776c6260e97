package dev.bqgate.gateway.procedure;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.config.Config;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code CALL bqgate.help()}. */
final class Help {
  private static final Argument<String> PROCEDURE =
      Argument.text("procedure", "A procedure, to get a row for each of its arguments too.");

  private Help() {}

  static Procedure procedure(Procedures procedures) {
    return Procedure.named("help", Role.READER, "Lists the procedures, or describes one.")
        .taking(PROCEDURE)
        .returning(
            Field.of("procedure", SqlType.STRING),
            Field.of("arguments", SqlType.STRING),
            Field.of("description", SqlType.STRING))
        .example("'import_table'")
        .givingRows(
            call -> {
              Optional<String> name = call.find(PROCEDURE);
              return name.isEmpty()
                  ? procedures.all().stream().map(Help::overview).toList()
                  : details(procedures.named(name.get().replace(Config.SYSTEM + ".", "")));
            });
  }

  private static List<String> overview(Procedure procedure) {
    List<String> arguments = new ArrayList<>();
    procedure.arguments().stream()
        .filter(Argument::isRequired)
        .forEach(a -> arguments.add(a.name()));
    if (arguments.size() < procedure.arguments().size()) {
      arguments.add("...");
    }
    return List.of(procedure.name(), String.join(", ", arguments), procedure.summary());
  }

  private static List<List<String>> details(Procedure procedure) {
    List<List<String>> rows = new ArrayList<>(List.of(overview(procedure)));
    for (Argument<?> argument : procedure.arguments()) {
      String suffix =
          argument.isRequired()
              ? " Required."
              : argument.defaultText() == null ? "" : " Default: " + argument.defaultText() + ".";
      rows.add(
          List.of(
              procedure.name(),
              argument.name() + " " + argument.type(),
              argument.help().replace("`", "") + suffix));
    }
    return rows;
  }
}
