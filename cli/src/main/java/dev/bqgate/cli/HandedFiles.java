package dev.bqgate.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.config.Home;
import dev.bqgate.gateway.transfer.loading.FileSources;
import dev.bqgate.gateway.transfer.loading.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies of the user's files in the {@code files} folder of a running gateway, for one load. */
final class HandedFiles implements AutoCloseable {
  private final Path folder;
  private final Map<String, String> ownNames = new HashMap<>();

  HandedFiles(Home home) throws IOException {
    folder = Files.createTempDirectory(home.files(), ".load-");
  }

  /** Returns the sources as the gateway knows them. */
  List<String> copy(List<String> sources, InputStream standardInput)
      throws IOException, SQLException {
    List<String> handed = new ArrayList<>(sources.stream().filter(ObjectName::isUri).toList());
    List<String> paths = sources.stream().filter(source -> !ObjectName.isUri(source)).toList();
    for (InputFile file : FileSources.local(standardInput).findPaths(paths)) {
      String ownName =
          file.isStandardInput() ? "input.jsonl" : Path.of(file.name()).getFileName().toString();
      // Only the extension matters, and the rest could be taken for a glob.
      Path copy = folder.resolve(ownNames.size() + "-" + ownName.replaceAll("[^\\w.]", "_"));
      try (InputStream in = file.opener().open()) {
        Files.copy(in, copy);
      }
      String name = folder.getFileName().resolve(copy.getFileName()).toString();
      ownNames.put(name, file.name());
      handed.add(name);
    }
    return handed;
  }

  /** A message with the files' own names in it. */
  String withOwnNames(String message) {
    String result = message;
    for (Map.Entry<String, String> name : ownNames.entrySet()) {
      result = result.replace(name.getKey(), name.getValue());
    }
    return result;
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
