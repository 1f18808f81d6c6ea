package dev.staygone.sources.gdrive;

import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.drives.DriveFixture;
import dev.staygone.testkit.drives.FakeGoogleDrive;

class GoogleDriveContractTest extends SourceContract {
  @Override
  protected SourceFixture open() {
    return new DriveFixture<>(new FakeGoogleDrive());
  }
}
