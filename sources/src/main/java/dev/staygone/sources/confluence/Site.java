package dev.staygone.sources.confluence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.RequiredFields;
import dev.staygone.sources.web.UnusableReply;
import java.util.List;

/** Where Cloud and Data Center differ. A path is added to {@code base_url}. */
sealed interface Site permits Cloud, DataCenter {
  /** A space that the account sees. */
  record Space(String id, String key, boolean archived) {}

  /**
   * The spaces that are not archived, out of those with these keys, or of all if there are none.
   */
  List<Space> currentSpaces(List<String> keys) throws UnusableReply;

  Space spaceOf(JsonNode page, FetchCache cache) throws UnusableReply;

  /** The path that lists a space's current pages. */
  String listing(Space space);

  /** The paths that list what is trashed or archived, in the spaces that these keys choose. */
  List<String> trash(List<String> keys) throws UnusableReply;

  /** The path that lists these pages with their bodies. It may leave any out. */
  String batch(List<String> ids);

  String single(String id, boolean withBody);

  /** Of these IDs, for which {@link #single} answered 404, those that may name other content. */
  List<String> notPages(List<String> ids);

  /** Points at the time of a page's version. */
  String versionTime();

  /** The IDs of everything above a page. */
  List<String> ancestors(JsonNode page, FetchCache cache) throws UnusableReply;

  /** The principals that may view a space. */
  List<String> viewers(Space space) throws UnusableReply;

  /** The ID of a user in a restriction or a group. */
  String userId(JsonNode user) throws UnusableReply;

  /** The ID of a group in a restriction. */
  String groupId(JsonNode group) throws UnusableReply;

  /** The path that lists a group's members, without a query. */
  String members(String groupId);

  /** Deleting an old version lowers the number, and the next edit then takes the same one again. */
  static String version(JsonNode page, String time) throws UnusableReply {
    return RequiredFields.text(page, "/version/number") + " " + RequiredFields.time(page, time);
  }
}
