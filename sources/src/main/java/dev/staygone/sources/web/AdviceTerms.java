package dev.staygone.sources.web;

/**
 * What a connector's config calls the things that advice points at.
 *
 * @param address the key that names the service, such as "base_url"
 * @param endpoint what names one call's URL. It is the address where the connector makes the rest.
 * @param credentials a phrase that follows "Check", such as "client_id and client_secret"
 */
public record AdviceTerms(String address, String endpoint, String credentials) {
  public AdviceTerms(String address, String credentials) {
    this(address, address, credentials);
  }

  String addressAndEndpoint() {
    return address.equals(endpoint) ? address : address + " and " + endpoint;
  }
}
