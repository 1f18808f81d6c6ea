package dev.staygone.sources.drives;

import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.DoctorFinding;
import java.util.List;

/** What {@code doctor} asks that only one kind of service can answer. */
public interface ServiceCheckup {
  /** See {@link Source#absentId}. */
  String absentId();

  /** Looks into whether readers can be had, and kept current, in these parts. */
  List<DoctorFinding> examineReaders(List<String> parts) throws UnusableReply;
}
