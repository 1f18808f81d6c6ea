package dev.staygone.sources.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CarelessConfigTest {
  @RegisterExtension final WikiSetup setup = new WikiSetup();

  @Test
  void aWrongPointerToTheReadersAdmitsNoOneUnlessTheConfigSaysSo() {
    setup.always("{'body': 'text', 'acl': {}}").set("fetch.readers", "/acl/read");
    assertThat(setup.reader().present("a").readers()).isEqualTo(Readers.NO_ONE);

    setup.set("fetch.missing_readers", "everyone");
    assertThat(setup.reader().present("a").readers()).isEqualTo(Readers.EVERYONE);
    setup.always("{'body': 'text', 'acl': null}");
    assertThat(setup.reader().present("a").readers()).isEqualTo(Readers.NO_ONE);
  }

  @Test
  void aWrongPointerToTheNextPageIsPointedOut() {
    setup.always("{'items': [{'id': 'a'}], 'paging': {'next_url': '/pages?p=2'}}");
    assertThat(setup.reader().list().warnings())
        .singleElement()
        .asString()
        .contains("/paging/next_url");

    setup.always("{'items': [{'id': 'a'}], 'paging': {'next_url': null}, 'has_more': false}");
    assertThat(setup.reader().list().warnings()).isEmpty();
  }

  @Test
  void aMarkOfDeletionThatIsNotMappedIsPointedOut() {
    setup.always("{'items': [{'id': 'a', 'deleted': false}, {'id': 'b', 'status': 'trashed'}]}");
    assertThat(setup.reader().list().warnings()).isEmpty();

    setup.always("{'items': [{'id': 'a', 'deleted': true}]}");
    assertThat(setup.reader().list().warnings())
        .singleElement()
        .asString()
        .contains("{/deleted: \"*\"}");
    setup.set("fetch.gone_when", Map.of("/deleted", List.of()));
    assertThat(setup.reader().list().warnings()).isEmpty();
    assertThat(setup.reader().ids()).containsExactly("a");
  }
}
