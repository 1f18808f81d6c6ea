package dev.staygone.doctor;

import dev.staygone.spi.Finding;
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
    Finding.Grade status,
    List<Finding> installation,
    Map<String, List<Finding>> sources,
    Map<String, List<Finding>> sinks,
    Map<String, List<Finding>> pagers) {
  static Checkup of(
      List<Finding> installation,
      Map<String, List<Finding>> sources,
      Map<String, List<Finding>> sinks,
      Map<String, List<Finding>> pagers) {
    Stream<Finding> parts =
        Stream.of(sources, sinks, pagers)
            .flatMap(kind -> kind.values().stream())
            .flatMap(List::stream);
    Finding.Grade worst =
        Stream.concat(installation.stream(), parts)
            .map(Finding::grade)
            .max(Comparator.naturalOrder())
            .orElse(Finding.Grade.OK);
    return new Checkup(worst, installation, sources, sinks, pagers);
  }
}
