package dev.staygone.testkit.stores;

import dev.staygone.spi.Source;
import dev.staygone.testkit.Cable;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;

/** A fresh bucket on the server that {@code .ci/s3} starts, with a source that reads it. */
public final class TestBucket implements SourceFixture {
  private final URI server = URI.create(TestServers.s3());
  private final String name = "staygone-test-" + UUID.randomUUID();
  private final List<Source> opened = new ArrayList<>();
  private final AwsBasicCredentials login;
  private final S3Client admin;
  private final Cable cable;
  private @Nullable Source source;
  private boolean exists = true;

  public TestBucket() throws IOException {
    String[] userInfo = server.getUserInfo().split(":", 2);
    login = AwsBasicCredentials.create(userInfo[0], userInfo[1]);
    admin =
        S3Client.builder()
            .endpointOverride(endpoint())
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(StaticCredentialsProvider.create(login))
            .defaultsMode(DefaultsMode.STANDARD)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .overrideConfiguration(it -> it.defaultProfileFile(ProfileFile.aggregator().build()))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .proxyConfiguration(it -> it.useEnvironmentVariablesValues(false)))
            .build();
    admin.createBucket(it -> it.bucket(name));
    cable = new Cable(server);
  }

  public String name() {
    return name;
  }

  public URI endpoint() {
    return URI.create("http://" + server.getHost() + ":" + server.getPort());
  }

  public AwsBasicCredentials login() {
    return login;
  }

  public S3Client admin() {
    return admin;
  }

  /**
   * Opens another source, with these settings over the usual ones. It is closed with the bucket.
   */
  public Source open(Map<String, ?> settings) {
    Source another = Sources.open("s3", settings(settings));
    opened.add(another);
    return another;
  }

  /** The source's section of a config, with these settings over the usual ones. */
  public String sourceYaml(Map<String, ?> settings) {
    return Sources.yaml("s3", settings(settings));
  }

  private Map<String, Object> settings(Map<String, ?> others) {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.putAll(
        Map.of(
            "endpoint",
            cable.url(),
            "region",
            "us-east-1",
            "bucket",
            name,
            "page_size",
            7,
            "include",
            "*"));
    settings.putAll(
        Map.of("access_key_id", login.accessKeyId(), "secret_access_key", login.secretAccessKey()));
    settings.putAll(others);
    return settings;
  }

  @Override
  public Source source() {
    if (source == null) {
      source = open(Map.of());
    }
    return source;
  }

  @Override
  public void put(String id, String text) {
    admin.putObject(it -> it.bucket(name).key(id), RequestBody.fromString(text));
  }

  @Override
  public void remove(String id) {
    admin.deleteObject(it -> it.bucket(name).key(id));
  }

  @Override
  public void reachable(boolean reachable) throws IOException {
    cable.plug(reachable);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.LISTED_VERSIONS, Capability.CHECKPOINTS);
  }

  /** Removes the bucket with all that it holds. */
  public void vanish() {
    BiConsumer<String, String> delete =
        (key, version) -> admin.deleteObject(it -> it.bucket(name).key(key).versionId(version));
    for (var page :
        admin.listObjectVersionsPaginator(it -> it.bucket(name).encodingType(EncodingType.URL))) {
      page.versions().forEach(it -> delete.accept(it.key(), it.versionId()));
      page.deleteMarkers().forEach(it -> delete.accept(it.key(), it.versionId()));
    }
    admin.deleteBucket(it -> it.bucket(name));
    exists = false;
  }

  @Override
  public void close() {
    try (admin;
        cable) {
      opened.forEach(Source::close);
      if (exists) {
        vanish();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
