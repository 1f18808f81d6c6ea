package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** Recognises the attachments that are keys, certificates or credentials. */
final class KeyFiles {
  private static final Pattern PRIVATE_KEY =
      Pattern.compile("-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----|PuTTY-User-Key-File-");
  private static final Pattern KEY_FILE_START =
      Pattern.compile("(\u00ef\u00bb\u00bf)?\\s*+(-----BEGIN (?!PGP SIGNED)|Bag Attributes)");
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i).*\\.(pem|key|crt|cer|der|csr|p7b|p8|p12|pfx|jks|keystore|ppk|kdbx|ovpn|env|tfstate)"
              + "|\\.env\\..*|\\.(netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials)"
              + "|id_(rsa|dsa|ecdsa|ed25519).*|(credentials|secrets?)(\\.(json|ya?ml|toml))?");

  private KeyFiles() {}

  static boolean isSecretAttachment(String name, byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    return SECRET_NAME.matcher(name).matches()
        || KEY_FILE_START.matcher(text).lookingAt()
        || PRIVATE_KEY.matcher(text).find();
  }
}
