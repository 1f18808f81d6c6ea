package dev.staygone.app.cli;

import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.erasure.VerifyingKey;
import dev.staygone.app.operations.ReceiptOperations;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about erasure receipts. */
@Command(
    name = "receipt",
    description = "Verify a receipt, find a record's, print its report, or print the public key.",
    subcommands = {
      ReceiptCommands.Report.class,
      ReceiptCommands.Verify.class,
      ReceiptCommands.Find.class,
      ReceiptCommands.Key.class
    })
final class ReceiptCommands {
  @Command(
      name = "verify",
      description = "Exit with 0 only if a receipt is intact and was signed by this installation.")
  static final class Verify extends BaseCommand {
    @Parameters(paramLabel = "FILE", description = "The receipt.")
    private Path file;

    @Option(
        names = "--public-key",
        paramLabel = "FILE",
        description = "What 'receipt key' printed. With it, no config is needed.")
    private @Nullable Path publicKey;

    @Override
    public Integer call() {
      Path folder = context().folder();
      show(
          SignedReceipt.verify(
              folder.resolve(file),
              publicKey == null ? ownKey(this) : VerifyingKey.read(folder.resolve(publicKey))),
          (receipt, terminal) ->
              terminal.line(
                  "The receipt is intact. It says that request ",
                  receipt.request(),
                  " is ",
                  receipt.status(),
                  "."));
      return ExitStatus.DONE;
    }
  }

  @Command(name = "find", description = "Find the request that erased a record, and its receipt.")
  static final class Find extends BaseCommand {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Parameters(index = "1", paramLabel = "ID", description = "The ID that was erased.")
    private String id;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(operations.erasures().find(source, id), ErasureCommands::print);
            return ExitStatus.DONE;
          });
    }
  }

  @Command(
      name = "report",
      description = "Print a request's report as one HTML page, to file or to hand on.")
  static final class Report extends BaseCommand {
    @Parameters(
        paramLabel = "REQUEST",
        description = "As 'erasures list' gives it, or the file of its receipt.")
    private String request;

    @Option(names = "--out", paramLabel = "FILE", description = "Write the page there instead.")
    private @Nullable Path out;

    /** Has either the HTML, or the path that it was written to. */
    record Page(String request, @Nullable String html, @Nullable String path) {}

    @Override
    public Integer call() {
      Path folder = context().folder();
      return withOperations(
          operations -> {
            ReceiptOperations receipts = operations.receipts();
            String id =
                request.matches("\\d{8}-\\d{6}-\\p{XDigit}{8}")
                    ? request
                    : SignedReceipt.verify(folder.resolve(request), receipts.publicKey()).request();
            String html = receipts.reportPage(id);
            if (out == null) {
              show(
                  new Page(id, html, null),
                  (page, terminal) -> html.lines().forEach(terminal::line));
            } else {
              Path file = folder.resolve(out);
              try {
                Files.writeString(file, html);
              } catch (IOException e) {
                throw LocalFiles.failure(file, e);
              }
              show(
                  new Page(id, null, file.toString()),
                  (page, terminal) -> terminal.line("The report is in ", file, "."));
            }
            return ExitStatus.DONE;
          });
    }
  }

  @Command(
      name = "key",
      description =
          "Print the public key, with which anyone can verify this installation's receipts.")
  static final class Key extends BaseCommand {
    @Override
    public Integer call() {
      show(
          new ReceiptOperations.Key(ownKey(this).pem()),
          (key, terminal) -> key.publicKey().lines().forEach(terminal::line));
      return ExitStatus.DONE;
    }
  }

  private static VerifyingKey ownKey(BaseCommand command) {
    return command.withOperations(operations -> operations.receipts().publicKey());
  }
}
