package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.CiOnly;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a process does with the system's temporary folder. */
@Timeout(180)
class TemporaryFolderTest {
  @RegisterExtension final Home home = new Home();

  @Test
  @CiOnly
  void aKilledServiceLeavesNothingThere() throws Exception {
    home.write("docs/note.md", "a plain note");
    home.configure("sources: {docs: {type: folder, path: docs}}", "embeddings: {type: local}");
    Path temporary = Files.createDirectory(home.folder.resolve("temporary"));
    Files.writeString(temporary.resolve("staygone-sqlite-999999999-1libsqlitejdbc.so"), "left");

    Process serve = home.start(List.of("-Djava.io.tmpdir=" + temporary), "serve", "--port", "0");
    Home.eventually(
        () -> home.processLog().contains("Listening") && !home.indexed("plain").isEmpty());
    serve.destroyForcibly().waitFor();

    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void oneThatCannotBeUsedIsNamedAndTheLedgerIsNotBlamed() throws Exception {
    home.configure("sources: {catalog: {type: push}}");
    Path absent = home.folder.resolve("absent");

    assertThat(home.start(List.of("-Djava.io.tmpdir=" + absent), "status").waitFor()).isEqualTo(1);

    assertThat(home.processLog()).contains("temporary folder " + absent).doesNotContain("ledger");
  }
}
