package dev.staygone.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.Change.Marker;
import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private static final Hash SAME = new Hash(1, 1);
  private static final Hash OTHER = new Hash(2, 2);

  private static Witness witness(long generation, DeletionCause cause, boolean undone) {
    return new Witness(generation, Instant.EPOCH, cause, undone);
  }

  /** Every deletion here was at 9. */
  private static RecordState standing(String name) {
    return switch (name) {
      case "nothing" -> new RecordState.Nothing();
      case "erased" -> new RecordState.Erased();
      case "live at 9" -> new RecordState.Live(9, SAME, null);
      case "deleted" -> new RecordState.Deleted(witness(9, DeletionCause.WRITER, false), SAME);
      case "banned" -> new RecordState.Deleted(witness(9, DeletionCause.OPERATOR, false), SAME);
      case "recreated at 12" ->
          new RecordState.Live(12, SAME, witness(9, DeletionCause.WRITER, false));
      case "restored" -> new RecordState.Live(9, SAME, witness(9, DeletionCause.WRITER, true));
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static Change change(String name, Long generation) {
    return switch (name) {
      case "delete" -> new Change.Delete(generation);
      case "same" -> new Change.Write(generation, SAME, Marker.NONE, null);
      case "write" -> new Change.Write(generation, OTHER, Marker.NONE, null);
      case "untrusted" -> new Change.Write(generation, OTHER, Marker.UNTRUSTED, null);
      case "trusted" -> new Change.Write(generation, OTHER, Marker.TRUSTED, null);
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static String inWords(Verdict verdict) {
    return verdict
        .toString()
        .replaceAll("\\[(\\w+=)?", " ")
        .replace("]", "")
        .strip()
        .toLowerCase(Locale.ROOT);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          trusted,   99, erased,          reject erased
          write,       , erased,          reject erased
          delete,    99, erased,          reject erased
          write,       , nothing,         hold no_generation
          trusted,     , deleted,         hold no_generation
          delete,      , live at 9,       hold no_generation
          write,      7, deleted,         reject older_than_witness
          trusted,    9, deleted,         reject older_than_witness
          write,      9, recreated at 12, reject older_than_witness
          write,      8, restored,        reject older_than_witness
          write,     10, deleted,         hold unclear_intent
          untrusted, 10, deleted,         hold untrusted_marker
          write,      8, live at 9,       reject behind_live
          write,     10, recreated at 12, reject behind_live
          delete,     8, live at 9,       reject behind_live
          same,       9, live at 9,       unchanged
          same,       9, restored,        unchanged
          write,      9, live at 9,       hold conflict
          write,      9, restored,        hold conflict
          trusted,   10, deleted,         apply 10
          same,      10, live at 9,       apply 10
          untrusted, 10, live at 9,       apply 10
          write,     -5, nothing,         apply -5
          delete,     9, live at 9,       delete 9
          delete,     3, nothing,         delete 3
          delete,     3, deleted,         delete 9
          delete,    11, deleted,         delete 11
          """)
  void aWritersChange(String change, Long generation, String standing, String verdict) {
    assertThat(inWords(Gate.judge(change(change, generation), standing(standing))))
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          nothing,           , apply 1
          live at 9,         , apply 1
          deleted,         99, hold stale_reference
          erased,          99, hold stale_reference
          recreated at 12,   , hold stale_reference
          recreated at 12,  9, hold stale_reference
          recreated at 12, 12, apply 1
          restored,         9, apply 1
          """)
  void aWriteWithAParent(String parent, Long read, String verdict) {
    var write =
        new Change.Write(1L, SAME, Marker.NONE, new Change.Reference(standing(parent), read));

    assertThat(inWords(Gate.judge(write, new RecordState.Nothing()))).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          write,    9, live at 9,  0, false, fetchagain
          delete,   9, live at 9,  0, false, fetchagain
          trusted,  9, deleted,    0, false, fetchagain
          write,   10, nothing,   10, false, fetchagain
          delete,  10, live at 9, 11, false, fetchagain
          write,    8, live at 9,  0, true,  fetchagain
          delete,   1, deleted,   11, false, delete 9
          delete,   1, nothing,   11, false, delete 1
          write,   10, live at 9,  0, true,  reject behind_live
          same,    10, live at 9,  0, false, unchanged
          same,    10, banned,     0, false, unchanged
          same,    10, deleted,    0, false, hold unclear_intent
          trusted, 10, deleted,    0, false, apply 10
          trusted,  1, erased,    11, false, reject erased
          """)
  void aSourcesAnswer(
      String change, long number, String standing, long pass, boolean fell, String verdict) {
    assertThat(inWords(Gate.judgeAnswer(change(change, number), standing(standing), pass, fell)))
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          write,    , nothing,   apply 0
          write,    , live at 9, apply 9
          write,    , deleted,   apply 9
          delete,   , live at 9, delete 9
          write,  10, deleted,   apply 10
          write,   9, deleted,   reject older_than_witness
          write,   8, live at 9, reject behind_live
          write,    , erased,    reject erased
          """)
  void anApprovedChange(String change, Long generation, String standing, String verdict) {
    assertThat(inWords(Gate.judgeApproved(change(change, generation), standing(standing))))
        .isEqualTo(verdict);
  }
}
