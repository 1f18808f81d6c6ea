package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.features.Ledgers;
import dev.staygone.fixtures.TestLedger;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.lock.Locks;
import dev.staygone.storage.sql.Database;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Scanner;

/** Another process on the same ledger. It takes a command on each line and answers with one. */
final class LedgerProcess implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;
  private final PrintWriter commands;

  LedgerProcess(TestLedger place, SourceLedger source) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                // A killed process would leave SQLite's unpacked library in the system's folder.
                "-Djava.io.tmpdir=" + place.keyFile().getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                LedgerProcess.class.getName(),
                place.url(),
                place.keyFile().toString(),
                source.name())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    answers = process.inputReader(UTF_8);
    commands = new PrintWriter(process.outputWriter(UTF_8), true);
  }

  void tell(String command) {
    commands.println(command);
  }

  String answer() throws IOException {
    return requireNonNull(answers.readLine(), "the process died");
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  /** The commands are "write", "delete" and "stall", each with an ID and a generation. */
  public static void main(String[] args) {
    try (Ledger ledger =
        Ledgers.open(
            Database.at(args[0]), Path.of(args[1]), Clock.systemUTC(), new SecureRandom())) {
      SourceLedger source = ledger.source(args[2], false, SourcePolicy.DEFAULT);
      for (Scanner in = new Scanner(System.in, UTF_8); in.hasNext(); ) {
        String command = in.next();
        String id = in.next();
        long generation = in.nextLong();
        PushedChange change =
            command.equals("delete")
                ? new PushedChange.Delete(id, generation)
                : new PushedChange.Write(
                    id,
                    generation,
                    source.encode(RecordContent.ofText(id), Readers.EVERYONE),
                    false,
                    null);
        if (command.equals("stall")) {
          stall(source, change, in);
        }
        System.out.println(source.<Outcome>write(tx -> RaceCases.admit(tx, change)));
      }
    }
  }

  /** Stops in the middle of a transaction, holding the lock that is named after its source. */
  private static void stall(SourceLedger source, PushedChange change, Scanner in) {
    try (Locks.Held unused = source.ledger().locks().acquire(source.name())) {
      source.update(
          tx -> {
            RaceCases.admit(tx, change);
            // It writes out what the transaction has gathered.
            tx.purge(1);
            System.out.println("stalled");
            in.next();
          });
    }
  }
}
