import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** One Kafka broker under the working folder. It writes where it listens to the file "address". */
class Server {
  public static void main(String[] args) throws Exception {
    String data = Files.createTempDirectory(Path.of(""), "data").toAbsolutePath().toString();
    new Formatter()
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .addDirectory(data)
        .setMetadataLogDirectory(data)
        .setControllerListenerName("CONTROLLER")
        .run();
    String open;
    String guarded;
    String controller;
    try (ServerSocket one = free();
        ServerSocket two = free();
        ServerSocket three = free()) {
      open = "127.0.0.1:" + one.getLocalPort();
      guarded = "127.0.0.1:" + two.getLocalPort();
      controller = "127.0.0.1:" + three.getLocalPort();
    }
    Properties settings = new Properties();
    settings.load(
        new StringReader(
            """
            process.roles=broker,controller
            node.id=1
            log.dirs=%s
            listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%s
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
            controller.quorum.voters=1@%4$s
            offsets.topic.replication.factor=1
            log.cleaner.backoff.ms=500
            log.cleaner.dedupe.buffer.size=16777216
            sasl.enabled.mechanisms=PLAIN
            listener.name.sasl_plaintext.plain.sasl.jaas.config=\
            org.apache.kafka.common.security.plain.PlainLoginModule required user_tester="tester-password";
            """
                .formatted(data, open, guarded, controller)));
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    Files.writeString(Path.of("address"), open + " " + guarded + "\n");
    server.awaitShutdown();
  }

  private static ServerSocket free() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
  }
}
