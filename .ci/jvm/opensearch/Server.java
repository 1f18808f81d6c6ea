import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.opensearch.common.settings.Settings;
import org.opensearch.http.HttpServerTransport;
import org.opensearch.knn.plugin.KNNPlugin;
import org.opensearch.node.InternalSettingsPreparer;
import org.opensearch.node.Node;
import org.opensearch.transport.Netty4Plugin;

/** One OpenSearch node under the working folder. It writes its URL to the file "address". */
class Server extends Node {
  Server(Settings settings) {
    super(
        InternalSettingsPreparer.prepareEnvironment(settings, Map.of(), null, () -> "test"),
        List.of(Netty4Plugin.class, KNNPlugin.class),
        true);
  }

  public static void main(String[] args) throws Exception {
    Node node =
        new Server(
                Settings.builder()
                    .put("path.home", Path.of("home").toAbsolutePath().toString())
                    .put("discovery.type", "single-node")
                    .put("network.host", "127.0.0.1")
                    .put("http.port", 0)
                    .put("transport.port", 0)
                    .put("cluster.routing.allocation.disk.threshold_enabled", false)
                    .build())
            .start();
    var http = node.injector().getInstance(HttpServerTransport.class);
    Files.writeString(Path.of("address"), "http://" + http.boundAddress().publishAddress() + "\n");
    Thread.currentThread().join();
  }
}
