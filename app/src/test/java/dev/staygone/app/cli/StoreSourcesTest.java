package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.app.Home;
import dev.staygone.fixtures.stores.TestBucket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StoreSourcesTest {
  @RegisterExtension final Home home = new Home();

  @Test
  void aPrefixThatEmptiesIsDeletedAndABucketThatVanishesIsNot() throws IOException {
    TestBucket bucket = home.own(new TestBucket());
    Stream.of("top", "a/1", "a/2", "b/1").forEach(key -> bucket.put(key, "page"));
    home.configure("sources: {files: " + bucket.sourceYaml(Map.of()) + "}");
    home.report(0, "sync");

    bucket.remove("b/1");
    bucket.put("c/1", "page");
    home.report(0, "reconcile");
    assertThat(home.found("page")).containsExactlyInAnyOrder("top", "a/1", "a/2", "c/1");

    bucket.vanish();
    assertThat(home.text(1, "reconcile")).contains("NoSuchBucket");
    assertThat(home.found("page")).hasSize(4);
  }

  @Test
  void aCommandThatAsksNoSourceLoadsNoClientAndConnectsNowhere() throws Exception {
    ServerSocket server = home.own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    String address = "127.0.0.1:" + server.getLocalPort();
    home.configure(
        "sources:",
        "  posts: {type: postgres, url: 'postgresql://ann@" + address + "/blog', table: posts}",
        "  files: {type: s3, endpoint: 'http://"
            + address
            + "', bucket: handbook, region: x1, access_key_id: a, secret_access_key: b}");

    assertThat(home.start(List.of("-verbose:class"), "list", "posts").waitFor()).isZero();

    List<String> loaded = home.processLog().lines().toList();
    assertThat(loaded)
        .filteredOn(line -> line.matches(".* dev.staygone.sources.\\w+.(S3|Postgres)Source .*"))
        .hasSize(2);
    assertThat(loaded)
        .filteredOn(line -> line.matches(".* (software.amazon|org.postgresql.(core|jdbc))\\..*"))
        .hasSizeLessThan(10);
    server.setSoTimeout(1);
    assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
  }
}
