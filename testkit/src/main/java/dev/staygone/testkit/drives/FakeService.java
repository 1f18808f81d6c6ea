package dev.staygone.testkit.drives;

import dev.staygone.testkit.wiki.Reply;
import java.util.Map;

/** What the two fakes have in common, so that one test can run on both. */
public interface FakeService extends AutoCloseable {
  /** The drive that each starts with. */
  String DRIVE = "Drive-1";

  /** How many entries a page holds, however many were asked for. */
  int PAGE = 7;

  Tree tree();

  Endpoint server();

  /** The settings of a source that reads it, in a map that may be changed. */
  Map<String, Object> config();

  /** The record's ID for a file or folder in {@link #DRIVE}. */
  String idOf(String item);

  boolean isSignIn(Asked request);

  /** Makes every access token given out so far answer 401. */
  void revokeTokens();

  /** An error in the service's own form. */
  Reply failure(int status, String code);

  @Override
  void close();
}
