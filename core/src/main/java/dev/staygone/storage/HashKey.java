package dev.staygone.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.random.RandomGenerator;

/**
 * The installation's secret, from which every keyed hash is derived. It lives outside the ledger.
 */
public final class HashKey {
  private static final int BYTES = 32;

  private final byte[] secret;

  private HashKey(byte[] secret) {
    this.secret = secret;
  }

  public static HashKey read(Path file) {
    try {
      byte[] secret = HexFormat.of().parseHex(Files.readString(file).strip());
      if (secret.length != BYTES) {
        throw new IllegalArgumentException("wrong length");
      }
      return new HashKey(secret);
    } catch (NoSuchFileException e) {
      throw refusal(file, "is missing");
    } catch (IOException | IllegalArgumentException e) {
      throw refusal(file, "cannot be read as 64 hexadecimal digits");
    }
  }

  public static HashKey readOrCreate(Path file, RandomGenerator random) {
    if (!Files.exists(file)) {
      byte[] secret = new byte[BYTES];
      random.nextBytes(secret);
      LocalFiles.writePrivately(file, HexFormat.of().formatHex(secret) + "\n");
    }
    return read(file);
  }

  public static Problem refusal(Path file, String complaint) {
    return Problem.badInput(
        "The hash key "
            + file
            + " "
            + complaint
            + ", and the ledger is useless without its own key.",
        "Put back the key that was created with this ledger, from a backup or another machine.");
  }

  /** What the ledger stores to recognise its key. */
  public Hash check() {
    return hasher("check").hash(new byte[0]);
  }

  public SipHash hasher(String purpose) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      sha.update(secret);
      return new SipHash(sha.digest(purpose.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
