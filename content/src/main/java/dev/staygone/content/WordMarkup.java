package dev.staygone.content;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.transform.TransformerException;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.tika.exception.TikaException;
import org.apache.tika.utils.XMLReaderUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/**
 * Reduces a part of a {@code .docx} to what its reader sees, in markup that Tika reads well.
 *
 * <p>Tika knows neither a heading's outline level nor where an inserted part belongs. Such a
 * paragraph gets a mark, which passes through Tika as text and is taken off again here.
 */
final class WordMarkup {
  /** A character that Unicode reserves for a program's own use. */
  private static final String MARK = "\ufdd0";

  private static final Pattern HEADING_MARK = Pattern.compile(MARK + "([0-9])");
  private static final Pattern ANY_MARK = Pattern.compile(MARK + "(?:[0-9]|<[^>]*>)?");
  private static final Pattern HEADING_STYLE = Pattern.compile("(?i)heading ?([1-9])");
  private static final int TITLE = 0;
  private static final int LONGEST_INHERITANCE = 10;

  private final Map<String, Element> styles = new HashMap<>();

  private boolean droppedText;

  WordMarkup(@Nullable Element stylesPart) {
    if (stylesPart != null) {
      Xml.children(stylesPart).forEach(s -> styles.put(Xml.attribute(s, "styleId"), s));
    }
  }

  /** Whether hidden text or a prompt was taken out, which other extractors keep. */
  boolean droppedText() {
    return droppedText;
  }

  /** The ID of the relation to the part that takes this block's place, if there is one. */
  static Optional<String> insertedPart(Block block) {
    String text = block.text();
    return text.matches(MARK + "<[^>]*>")
        ? Optional.of(text.substring(2, text.length() - 1))
        : Optional.empty();
  }

  /** Writes a block that Tika found, as its mark says. */
  static void write(Block block, BlockWriter out) {
    if (block.text().contains(MARK + "<")) {
      // A part inserted into a table's cell would be lost.
      throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
    }
    Matcher mark = HEADING_MARK.matcher(block.text());
    String text = ANY_MARK.matcher(block.text()).replaceAll("");
    if (!mark.find()) {
      out.append(List.of(block));
    } else if (Xml.number(mark.group(1), TITLE) == TITLE) {
      out.title(text);
      out.heading(1, text);
    } else {
      out.heading(Xml.number(mark.group(1), 1), text);
    }
  }

  /** Changes the tree, and returns it as a file. */
  byte[] simplify(Element root) throws TikaException {
    simplifyChildren(root, false);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      XMLReaderUtils.getTransformer().transform(new DOMSource(root), new StreamResult(bytes));
    } catch (TransformerException e) {
      throw new TikaException("The part could not be written.", e);
    }
    return bytes.toByteArray();
  }

  private void simplifyChildren(Element parent, boolean inTable) {
    for (Element child : Xml.children(parent)) {
      if (isUnseen(child)) {
        droppedText |=
            (Xml.is(child, "r") || Xml.is(child, "sdt")) && !Xml.descendants(child, "t").isEmpty();
        parent.removeChild(child);
        continue;
      }
      simplifyChildren(child, inTable || Xml.is(child, "tbl"));
      switch (child.getLocalName()) {
        case "AlternateContent", "Choice", "Fallback", "sdt", "sdtContent" -> unwrap(child);
        case "altChunk" -> markInsertedPart(child);
        case "footnote", "footnoteReference", "endnote", "endnoteReference" -> renumber(child);
        case "ffData" -> writeChoice(child);
        case "p" -> {
          moveOutTextBoxes(child);
          moveOutNotes(child);
          if (!inTable) {
            markHeading(child);
          }
        }
        default -> {}
      }
    }
  }

  private boolean isUnseen(Element element) {
    return switch (element.getLocalName()) {
      case "del", "moveFrom", "instrText", "sdtPr", "sdtEndPr", "pPrChange" -> true;
      // Each of these says the same as the first, for another version of Word.
      case "Choice", "Fallback" -> Xml.children(element.getParentNode()).indexOf(element) > 0;
      case "sdt" ->
          Xml.child(element, "sdtPr", "showingPlcHdr").filter(WordMarkup::isOn).isPresent();
      case "tr" -> Xml.child(element, "trPr", "del").isPresent();
      case "r" -> isHidden(element);
      default -> false;
    };
  }

  private boolean isHidden(Element run) {
    Stream<Element> inherited =
        Stream.concat(
            stylesOf(value(run, "rPr", "rStyle")),
            stylesOf(value((Element) run.getParentNode(), "pPr", "pStyle")));
    return Stream.concat(Stream.of(run), inherited)
        .flatMap(holder -> Xml.child(holder, "rPr", "vanish").stream())
        .findFirst()
        .filter(WordMarkup::isOn)
        .isPresent();
  }

  private void markHeading(Element paragraph) {
    String id = value(paragraph, "pPr", "pStyle");
    String name = stylesOf(id).findFirst().map(style -> value(style, "name")).orElse(id);
    Matcher numbered = HEADING_STYLE.matcher(name);
    int level =
        Stream.concat(Stream.of(paragraph), stylesOf(id))
            .flatMap(holder -> Xml.child(holder, "pPr", "outlineLvl").stream())
            .findFirst()
            .map(outline -> Xml.number(Xml.attribute(outline, "val"), -2) + 1)
            .orElse(numbered.matches() ? Xml.number(numbered.group(1), -1) : -1);
    level = name.equalsIgnoreCase("title") ? TITLE : level;
    if (level >= TITLE && level <= 9) {
      paragraph.appendChild(run(paragraph, MARK + level));
    }
  }

  private static void markInsertedPart(Element place) {
    Element paragraph = element(place, "p");
    paragraph.appendChild(run(place, MARK + "<" + Xml.reference(place, "id") + ">"));
    place.getParentNode().replaceChild(paragraph, place);
  }

  /** An old form's list keeps only the number of the entry that was chosen. */
  private static void writeChoice(Element field) {
    List<Element> entries = Xml.descendants(field, "listEntry");
    int chosen = Xml.number(value(field, "ddList", "result"), 0);
    Node run = field.getParentNode().getParentNode();
    if (chosen >= 0 && chosen < entries.size()) {
      run.getParentNode().insertBefore(run(field, Xml.attribute(entries.get(chosen), "val")), run);
    }
  }

  /** Tika takes notes 0 and -1 for separators, but Google Docs gives 0 to its first note. */
  private static void renumber(Element note) {
    Node id = note.getAttributeNodeNS(note.getNamespaceURI(), "id");
    if (id != null) {
      id.setNodeValue(Integer.toString(Xml.number(id.getNodeValue(), 0) + 2));
    }
  }

  /** A box is anchored anywhere in a paragraph, even within a word. */
  private static void moveOutTextBoxes(Element paragraph) {
    Node next = paragraph.getNextSibling();
    for (Element box : Xml.descendants(paragraph, "txbxContent")) {
      Xml.children(box).forEach(block -> paragraph.getParentNode().insertBefore(block, next));
    }
  }

  /** Tika writes a note where it is referred to, which would cut a sentence in two. */
  private static void moveOutNotes(Element paragraph) {
    Node next = paragraph.getNextSibling();
    for (String kind : List.of("footnoteReference", "endnoteReference", "commentReference")) {
      for (Element reference : Xml.descendants(paragraph, kind)) {
        Element holder = element(paragraph, "p");
        holder.appendChild(element(paragraph, "r")).appendChild(reference);
        paragraph.getParentNode().insertBefore(holder, next);
      }
    }
  }

  private static void unwrap(Element wrapper) {
    Node parent = wrapper.getParentNode();
    Xml.children(wrapper).forEach(child -> parent.insertBefore(child, wrapper));
    parent.removeChild(wrapper);
  }

  /** A style, and then those that it is based on. */
  private Stream<Element> stylesOf(String id) {
    return Stream.iterate(id, at -> !at.isEmpty() && styles.containsKey(at), this::basedOn)
        .limit(LONGEST_INHERITANCE)
        .map(at -> Objects.requireNonNull(styles.get(at)));
  }

  private String basedOn(String id) {
    return value(Objects.requireNonNull(styles.get(id)), "basedOn");
  }

  private static String value(Element parent, String... path) {
    return Xml.child(parent, path).map(found -> Xml.attribute(found, "val")).orElse("");
  }

  private static boolean isOn(Element property) {
    return !Xml.isFalse(Xml.attribute(property, "val"));
  }

  private static Element run(Element beside, String text) {
    Element run = element(beside, "r");
    run.appendChild(element(beside, "t")).setTextContent(text);
    return run;
  }

  private static Element element(Element beside, String name) {
    String prefix = beside.getPrefix() == null ? "" : beside.getPrefix() + ":";
    return beside.getOwnerDocument().createElementNS(beside.getNamespaceURI(), prefix + name);
  }
}
