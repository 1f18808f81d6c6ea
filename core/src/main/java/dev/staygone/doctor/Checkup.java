package dev.staygone.doctor;

import dev.staygone.spi.DoctorFinding;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What {@code doctor} found.
 *
 * @param status the worst grade among the findings
 */
public record Checkup(
    DoctorFinding.Grade status,
    List<DoctorFinding> installation,
    Map<String, List<DoctorFinding>> sources,
    Map<String, List<DoctorFinding>> sinks,
    Map<String, List<DoctorFinding>> pagers) {
  static Checkup of(
      List<DoctorFinding> installation,
      Map<String, List<DoctorFinding>> sources,
      Map<String, List<DoctorFinding>> sinks,
      Map<String, List<DoctorFinding>> pagers) {
    Stream<DoctorFinding> parts =
        Stream.of(sources, sinks, pagers)
            .flatMap(kind -> kind.values().stream())
            .flatMap(List::stream);
    DoctorFinding.Grade worst =
        Stream.concat(installation.stream(), parts)
            .map(DoctorFinding::grade)
            .max(Comparator.naturalOrder())
            .orElse(DoctorFinding.Grade.OK);
    return new Checkup(worst, installation, sources, sinks, pagers);
  }
}
