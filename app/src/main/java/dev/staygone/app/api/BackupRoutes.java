package dev.staygone.app.api;

import dev.staygone.app.config.Token;
import dev.staygone.app.operations.BackupOperations;
import dev.staygone.backup.Backups;
import dev.staygone.spi.Problem;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** The routes that list, register and retire backups. */
final class BackupRoutes {
  private final BackupOperations backups;

  BackupRoutes(BackupOperations backups) {
    this.backups = backups;
  }

  record RegisterBackupRequest(String path) {}

  List<Route> all() {
    return List.of(
        Route.get(
            "/backups",
            Token.Role.OPERATOR,
            "List the backups, and whether each is still there",
            Backups.Listed.class,
            request -> backups.list()),
        Route.post(
            "/backups/register",
            "Name a backup that was moved or copied, by its path on the server",
            RegisterBackupRequest.class,
            Backups.Changed.class,
            (request, body) -> backups.register(pathOf(ApiRequest.given(body.path(), "path")))),
        Route.post(
            "/backups/{backup}/retire",
            "Declare a backup destroyed",
            ErasureRoutes.RetireRequest.class,
            Backups.Changed.class,
            (request, body) ->
                backups.retire(List.of(request.path("backup")), request.operator(body.why()))));
  }

  private static Path pathOf(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw Problem.badInput("No file can have that path.", "Write it as in /backups/ledger.db");
    }
  }
}
