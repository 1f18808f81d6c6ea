package dev.staygone.app.erasure;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** The public half of a {@link SigningKey}, which is all that a receipt's reader needs. */
public final class VerifyingKey {
  private static final String HOW =
      "Get it from the installation that signed, with: staygone receipt key";

  private final byte[] encoded;

  VerifyingKey(byte[] encoded) {
    this.encoded = encoded;
  }

  public static VerifyingKey read(Path file) {
    try {
      return new VerifyingKey(
          Pem.read(Pem.PUBLIC, Pem.textOf(file))
              .orElseThrow(
                  () ->
                      Problem.badInput(
                          file + " has no line that says BEGIN PUBLIC KEY with a key under it.",
                          HOW)));
    } catch (IOException e) {
      throw Problem.badInput(file + " cannot be read.", "Check the path. " + HOW);
    }
  }

  public String pem() {
    return Pem.write(Pem.PUBLIC, encoded);
  }

  String base64() {
    return Base64.getEncoder().encodeToString(encoded);
  }

  boolean hasSigned(byte[] message, byte[] signature) {
    try {
      Signature check = Signature.getInstance(SigningKey.ALGORITHM);
      check.initVerify(
          KeyFactory.getInstance(SigningKey.ALGORITHM)
              .generatePublic(new X509EncodedKeySpec(encoded)));
      check.update(message);
      return check.verify(signature);
    } catch (SignatureException malformed) {
      return false;
    } catch (GeneralSecurityException e) {
      throw Problem.badInput("The public key is not an Ed25519 key.", HOW);
    }
  }
}
