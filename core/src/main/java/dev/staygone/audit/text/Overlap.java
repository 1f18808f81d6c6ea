package dev.staygone.audit.text;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How much of a chunk is anywhere in its record, for a chunk that is not there in one piece. */
final class Overlap {
  /** So many letters seldom agree by chance. */
  static final int PHRASE = 16;

  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?i)[\\W_]{0,10}(?:(?:summary|tl;dr|context|keywords|questions)\\b[^\\n:]{0,40}:|in summary|here (?:is|are) (?:a|the|some) "
              + "|(?:this|the) (?:provided |given )?(?:chunk|excerpt)\\b"
              + "|(?:this|the) (?:provided |given )?(?:document|text|section|passage|page|file|article|table|image|policy) "
              + "(?:is about|is from|describes|discusses|outlines|covers|explains|summari[sz]es|provides|details|contains|presents|states|lists|shows))");

  private record Word(int from, int to, boolean inPhrase, boolean known) {}

  private final Alignment alignment;
  private final Letters chunk;
  private final List<Word> words = new ArrayList<>();
  private int breaks;

  Overlap(Alignment alignment) {
    this.alignment = alignment;
    this.chunk = alignment.chunk();
    Rendering record = alignment.rendering();
    BitSet inPhrase = new BitSet();
    boolean intact = true;
    for (int at = 0; at < chunk.length(); at = chunk.nextWord(at)) {
      int end = chunk.nextWord(at + PHRASE - 1);
      boolean found = end - at >= PHRASE && record.index().contains(chunk.text(at, end));
      breaks += intact && !found && end - at >= PHRASE ? 1 : 0;
      intact = found;
      inPhrase.set(at, found ? end : at);
      int next = chunk.nextWord(at);
      // The first and last words may be cut, and a label may be the loader's own.
      boolean excused =
          (at == 0 || next == chunk.length())
              && !chunk.hasGap(at == 0 ? 0 : next, Letters.PUNCTUATION);
      words.add(
          new Word(
              at,
              next,
              inPhrase.get(at),
              inPhrase.get(at) || excused || record.has(chunk.text(at, next))));
    }
  }

  /** Whether a text opens as a model's description of a document does. */
  static boolean readsAsSummary(String text) {
    return SUMMARY.matcher(text).lookingAt();
  }

  /** The number of places at which the chunk departs from the record. */
  int breaks() {
    return breaks;
  }

  /** The share of the chunk's letters that are in phrases which the record has. */
  double inPhrases() {
    return words.stream().filter(Word::inPhrase).mapToInt(word -> word.to() - word.from()).sum()
        / (double) chunk.length();
  }

  /** The share of the chunk's longer words that the record has. */
  double sharedVocabulary() {
    return words.stream()
        .filter(word -> word.to() - word.from() > 3 || chunk.isUnspaced(word.from()))
        .mapToInt(word -> alignment.rendering().has(chunk.text(word.from(), word.to())) ? 1 : 0)
        .average()
        .orElse(0);
  }

  long unknownWords() {
    return words.stream().filter(word -> !word.known()).count();
  }

  /** Whether the chunk has a sentence of which the record has no phrase, and lacks some words. */
  boolean hasLostSentence() {
    int start = 0;
    for (int i = 0; i < words.size(); i++) {
      int end = words.get(i).to();
      if (chunk.hasGap(end, Letters.SENTENCE)
          && (end == chunk.length() || chunk.hasGap(end, Letters.SPACE | Letters.LINE))) {
        if (isLost(words.subList(start, i + 1))) {
          return true;
        }
        start = i + 1;
      }
    }
    return false;
  }

  private boolean isLost(List<Word> sentence) {
    int run = 0;
    int unknown = 0;
    // A page header or a neighbouring phrase may be part of what looks like the sentence.
    for (Word word : sentence) {
      run = word.inPhrase() ? 0 : run + 1;
      boolean telling = !word.known() && word.to() - word.from() > 2 && !mayBeMisread(word);
      unknown = word.inPhrase() ? 0 : unknown + (telling ? 1 : 0);
      if (run >= 4 && unknown >= 2 && unknown * 6 >= run) {
        String text =
            alignment.text(sentence.get(0).from(), sentence.get(sentence.size() - 1).to());
        boolean first = sentence.get(0).from() == 0;
        return !readsAsSummary(text)
            && !text.contains("(cid:")
            && !text.contains("://")
            && !(first && Margins.hasOwnLine(text));
      }
    }
    return false;
  }

  /** Extractors lose ligatures, and put spaces within words. */
  private boolean mayBeMisread(Word word) {
    String letters = chunk.text(word.from(), word.to());
    Rendering record = alignment.rendering();
    if (letters.length() > 30
        || record.has(chunk.text(word.from() - 3, word.to()))
        || record.has(chunk.text(word.from(), word.to() + 3))) {
      return true;
    }
    return IntStream.rangeClosed(0, letters.length())
        .anyMatch(
            at ->
                Stream.of("f", "ff", "fi", "fl", "ffi", "ffl", "ti", "tt")
                    .anyMatch(
                        ligature ->
                            record.has(
                                letters.substring(0, at) + ligature + letters.substring(at))));
  }
}
