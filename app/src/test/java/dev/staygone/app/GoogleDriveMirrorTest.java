package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.drives.FakeGoogleDrive;
import org.junit.jupiter.api.Test;

class GoogleDriveMirrorTest extends DriveMirrorCases<FakeGoogleDrive> {
  @Override
  protected FakeGoogleDrive start() {
    return new FakeGoogleDrive();
  }

  @Test
  void aSharedDriveThatIsJoinedBringsItsFiles() {
    tree.drive("Joined");
    tree.put("old", "Joined", "earlier");
    tree.rename("old", "Minutes", FakeGoogleDrive.DOC);

    home.report(0, "sync");

    assertThat(home.found("earlier")).containsExactly("old");
  }
}
