package dev.staygone.sources.s3;

import dev.staygone.spi.Problem;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/**
 * Lists and gets objects. The SDK is configured in full, so it reads nothing from the environment.
 */
final class S3Calls implements AutoCloseable {
  private final String bucket;
  private final S3Client s3;

  S3Calls(S3Access access) {
    // The builder parses ~/.aws whatever it is given, unless these properties are empty.
    System.setProperty("aws.configFile", "");
    System.setProperty("aws.sharedCredentialsFile", "");
    System.setProperty("aws.disableEc2Metadata", "true");
    bucket = access.bucket();
    s3 =
        S3Client.builder()
            .credentialsProvider(StaticCredentialsProvider.create(credentials(access.login())))
            .region(Region.of(access.region()))
            .endpointOverride(access.endpoint())
            .forcePathStyle(access.pathStyle())
            // The mode "auto", if the environment chose it, would ask the metadata service.
            .defaultsMode(DefaultsMode.STANDARD)
            .dualstackEnabled(false)
            .fipsEnabled(false)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(it -> it.retryStrategy(RetryMode.STANDARD))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(access.timeout())
                    .socketTimeout(access.timeout())
                    .proxyConfiguration(it -> it.useEnvironmentVariablesValues(false)))
            .build();
  }

  private static AwsCredentials credentials(S3Access.Login login) {
    return login.sessionToken() == null
        ? AwsBasicCredentials.create(login.keyId(), login.secret())
        : AwsSessionCredentials.create(login.keyId(), login.secret(), login.sessionToken());
  }

  /** Returns a page that is checked to be either the last, or to have a continuation token. */
  ListObjectsV2Response list(Consumer<ListObjectsV2Request.Builder> request) throws S3Failure {
    ListObjectsV2Response page;
    try {
      // Keys are URL-encoded, since XML cannot carry every character and alters line endings.
      page =
          s3.listObjectsV2(it -> request.accept(it.bucket(bucket).encodingType(EncodingType.URL)));
    } catch (SdkException | UncheckedIOException e) {
      throw S3Failure.of(e);
    }
    // The SDK parses an empty body or a proxy's page as an empty listing.
    if (page.isTruncated() == null
        || (page.isTruncated()
            && (page.nextContinuationToken() == null || page.nextContinuationToken().isEmpty()))
        || page.contents().stream().anyMatch(object -> object.key() == null)) {
      throw S3Failure.notS3();
    }
    return page;
  }

  /** Asks for the current version, so an object under a delete marker is not found. */
  ResponseInputStream<GetObjectResponse> get(String key) throws S3Failure {
    try {
      return s3.getObject(it -> it.bucket(bucket).key(key));
    } catch (SdkException | UncheckedIOException e) {
      throw S3Failure.of(e);
    }
  }

  Problem cannotList(S3Failure failure) {
    return Problem.failed(
        "The bucket '%s' cannot be listed: %s.".formatted(bucket, failure.reason()),
        failure.nextStep());
  }

  @Override
  public void close() {
    s3.close();
  }
}
