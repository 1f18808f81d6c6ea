package dev.staygone.sources.drives;

import dev.staygone.sources.web.Unexpected;
import dev.staygone.spi.Finding;
import java.util.List;

/** What {@code doctor} asks that only one kind of service can answer. */
public interface Checkup {
  /** See {@link Source#absentId}. */
  String absentId();

  /** Looks into whether readers can be had, and kept current, in these parts. */
  List<Finding> examineReaders(List<String> parts) throws Unexpected;
}
