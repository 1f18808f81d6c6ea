package dev.staygone.bench;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Makes vectors that cluster as a text model's do. Each is a sum of random directions: one that all
 * share, and one each for its subject, its topic, its record and itself. As with real embeddings, a
 * few dimensions carry more of the variance than the rest, and topics differ in size.
 */
final class ClusteredVectors {
  static final int DIMENSIONS = 384;
  private static final int SUBJECTS = 30;
  private static final int RECORDS_PER_TOPIC = 50;

  private final int topics;
  private final float[] spread = new float[DIMENSIONS];

  ClusteredVectors(int records) {
    topics = Math.max(1, records / RECORDS_PER_TOPIC);
    double total = IntStream.range(0, DIMENSIONS).mapToDouble(i -> 1.0 / (i + 20)).sum();
    for (int i = 0; i < DIMENSIONS; i++) {
      spread[i] = (float) Math.sqrt(1.0 / (i + 20) / total);
    }
  }

  /** Cosines are about 0.8 within a record, 0.5 within a topic and 0.25 within a subject. */
  List<float[]> chunks(int record, int count) {
    float[] centre = centre(record);
    SplittableRandom random = random(4, record);
    return IntStream.range(0, count).mapToObj(chunk -> plus(centre, 0.2, random)).toList();
  }

  /** A question about a record, which is farther from its chunks than they are from each other. */
  float[] question(int record) {
    return plus(centre(record), 0.6, random(5, record));
  }

  private float[] centre(int record) {
    SplittableRandom own = random(3, record);
    int topic = (int) (topics * Math.pow(own.nextDouble(), 2));
    float[] shared = plus(new float[DIMENSIONS], 0.1, random(0, 0));
    float[] subject = plus(shared, 0.15, random(1, topic % SUBJECTS));
    return plus(plus(subject, 0.25, random(2, topic)), 0.3, own);
  }

  private float[] plus(float[] vector, double variance, SplittableRandom random) {
    float[] sum = vector.clone();
    double length = Math.sqrt(variance);
    for (int i = 0; i < DIMENSIONS; i++) {
      sum[i] += (float) (length * spread[i] * random.nextGaussian());
    }
    return sum;
  }

  private static SplittableRandom random(long kind, int number) {
    return new SplittableRandom((kind << Integer.SIZE) + number);
  }
}
