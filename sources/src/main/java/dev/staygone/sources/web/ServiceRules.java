package dev.staygone.sources.web;

import java.time.Duration;
import java.util.Map;

/** How one kind of service signs in and reports trouble. Several threads call it at once. */
public interface ServiceRules {
  AdviceTerms wording();

  /**
   * The headers that sign a request. It is asked before every attempt, and may itself send {@link
   * Request#anonymous} requests to sign in.
   */
  default Map<String, String> credentials() throws UnusableReply {
    return Map.of();
  }

  /** Whether this reply says that the credentials have lapsed. */
  default boolean rejectsCredentials(Response response) {
    return response.status() == 401;
  }

  /**
   * Forgets these credentials, unless another thread has already replaced them.
   *
   * @return whether to send the request once more, with what {@link #credentials} gives next
   */
  default boolean renew(Map<String, String> rejected) {
    return false;
  }

  /** Whether asking again is worth it. A service that sends errors inside a 200 adds them here. */
  default boolean mayPass(Response response) {
    return response.mayPass();
  }

  /** Hears of each Retry-After that is obeyed, for a service whose limit several sources share. */
  default void askedToWait(Duration wait) {}
}
