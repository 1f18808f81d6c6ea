package dev.staygone.kit.internal.files;

import java.util.regex.Pattern;

/** The names under which keys, certificates and passwords are usually kept. */
public final class SecretNames {
  private static final String COPY = "(\\.(bak|backup|old|orig))?";
  private static final String BY_EXTENSION =
      ".*\\.(pem|key|p12|pfx|p8|pk8|ppk|jks|jceks|keystore|truststore|kdbx?|gpg|pgp|asc|crt|cer|der"
          + "|csr|p7[bc]|keytab|ovpn|env|kubeconfig|publishsettings|(tfvars|tfstate)(\\.json)?)";
  private static final String OF_TOOLS =
      "\\.env([._-].*|rc)?|id_(rsa|dsa|ecdsa|ed25519)[\\w-]*(\\.pub)?|[._]netrc|\\.?htpasswd|shadow"
          + "|\\.(npmrc|pypirc|pgpass|my\\.cnf|git-credentials|s3cfg|boto|dockercfg|vault-token)"
          + "|kubeconfig[\\w-]*|wp-config\\.php|(local_settings|secrets)\\.py|vault\\.ya?ml"
          + "|(auth|tokens?|key|sa-key|local\\.settings)\\.json|staygone\\.ya?ml";

  /** In a longer name these words may be only the subject of a document. */
  private static final String LISTS =
      "(credentials|creds|secrets|passwords|api[_ -]?keys?|.+_(accesskeys|credentials))"
          + "(\\.(txt|csv|tsv|xlsx?|ods))?|password|secret|token";

  private static final Pattern FILE =
      Pattern.compile("(?is)(" + String.join("|", BY_EXTENSION, OF_TOOLS, LISTS) + ")" + COPY);
  private static final Pattern WORD_IN_SETTINGS =
      Pattern.compile(
          "(?i)(?<![a-z])(credentials?|creds|secrets?|passwords|service[_-]?account(key)?|kubeconfig"
              + "|adminsdk|(api|private)[_-]?keys?)(?![a-z])");
  private static final Pattern FOLDER =
      Pattern.compile(
          "(?i)(?<![^/])(\\.?(secrets|credentials)|\\.(ssh|gnupg|aws|azure|kube|docker)|\\.git(?=/config$))/");

  private static final String HARMLESS = "harmless";

  private SecretNames() {}

  public static boolean matches(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return matchesName(name)
        || (!FileFormats.isDocument(name)
            && !FileFormats.isCode(name)
            && FOLDER.matcher(path).find());
  }

  /**
   * A path like this one, with harmless words in place of those that mark a secret. A pattern that
   * matches it too is only a wildcard, and does not ask for the secret.
   */
  public static String harmlessTwin(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    String elsewhere = FOLDER.matcher(path).replaceAll(HARMLESS + "/");
    if (!matchesName(name)) {
      return elsewhere;
    }
    String stem = name.startsWith(".") ? "." + HARMLESS : HARMLESS;
    String ending =
        FileFormats.isKnown(name)
            ? "." + FileFormats.extension(name)
            : name.lastIndexOf('.') > 0 ? "." + HARMLESS : "";
    return elsewhere.substring(0, elsewhere.length() - name.length()) + stem + ending;
  }

  private static boolean matchesName(String name) {
    return FILE.matcher(name).matches()
        || (FileFormats.isSettings(name) && WORD_IN_SETTINGS.matcher(name).find());
  }
}
