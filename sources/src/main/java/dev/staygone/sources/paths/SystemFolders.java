package dev.staygone.sources.paths;

import java.util.regex.Pattern;

/** The folders in which operating systems, file servers and sync tools keep what was deleted. */
final class SystemFolders {
  private static final String TRASH =
      "\\$recycle\\.bin|[#@.]recycle|\\.?recycle[._]bin|@sharebin|\\.trash(es|-\\d+)?"
          + "|network trash folder|dfsrprivate|\\.dropbox\\.cache|\\.stversions";
  private static final String SNAPSHOTS =
      "[#@~.]snapshots?|@recently-snapshot|@sharesnap|@eadir|@gmt-\\d{4}\\.[\\d.-]+|\\.zfs|\\.snap"
          + "|\\.ckpt|system volume information|backups\\.backupdb";

  /** Older Windows uses ordinary words, so they match only in capitals or before a user's SID. */
  private static final String OLD_WINDOWS = "(?-i:RECYCLE[RD])|recycler/s-1-[\\d-]+";

  private static final Pattern PATH =
      Pattern.compile(
          "(.*/)?(" + String.join("|", TRASH, SNAPSHOTS, OLD_WINDOWS) + ")",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private SystemFolders() {}

  static boolean matches(String folder) {
    return PATH.matcher(folder).matches();
  }
}
