package dev.staygone.alert;

import dev.staygone.spi.DoctorFinding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A service that notifies whoever is on call. */
public interface Pager {
  /**
   * Returns once the service has accepted the message.
   *
   * @throws Problem otherwise, and the engine tries again later
   */
  void send(Message message);

  /**
   * Checks, for {@code doctor}, whatever can be checked without sending a message.
   *
   * @throws Problem if the service cannot be reached
   */
  default List<DoctorFinding> diagnose() {
    return List.of();
  }

  /**
   * One message about an alert. It cannot be erased once sent, so it has no record's ID or title.
   *
   * @param id the same for every attempt to send this message, and unique otherwise
   * @param incident the same for an alert's first message, its repeats and its resolution
   * @param kind what happened, such as {@code halt}
   * @param subject the source or sink that it happened to
   * @param resolved whether this says that the incident is over
   * @param link to the console's screen for the alert, if the console's address is known
   */
  record Message(
      String id,
      String incident,
      String kind,
      String subject,
      String summary,
      String nextStep,
      Instant raisedAt,
      boolean resolved,
      @Nullable String link) {
    public Message(
        String id,
        String incident,
        String kind,
        String subject,
        String summary,
        String nextStep,
        Instant raisedAt,
        boolean resolved) {
      this(id, incident, kind, subject, summary, nextStep, raisedAt, resolved, null);
    }

    public Message withLink(String url) {
      return new Message(id, incident, kind, subject, summary, nextStep, raisedAt, resolved, url);
    }
  }
}
