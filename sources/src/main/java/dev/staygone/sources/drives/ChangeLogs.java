package dev.staygone.sources.drives;

import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Feed;
import java.util.List;

/** The change logs of a source's {@link Drives}. */
public interface ChangeLogs {
  /** The place in one log of this moment. */
  String latest(String name) throws UnusableReply;

  /** Reads one page of a log, and reports what it names. */
  Step read(String name, String place, Feed.Reader reader) throws UnusableReply;

  /** See {@link Feed#misses}. */
  String misses();

  /** Where a page led. */
  sealed interface Step {}

  /**
   * A page that was reported in full.
   *
   * @param entries whatever tells this page from another
   * @param last whether it reached the present
   */
  record Page(List<?> entries, String next, boolean last) implements Step {}

  /** The service no longer knows the place. */
  record Lost(Feed.End end) implements Step {}
}
