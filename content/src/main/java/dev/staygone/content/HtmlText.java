package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.html.HtmlMapper;
import org.apache.tika.parser.html.JSoupParser;
import org.apache.tika.parser.html.charsetdetector.StandardHtmlEncodingDetector;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** Extracts an HTML document's title and text. */
final class HtmlText {
  /** XHTML may close these at once, but in HTML they would swallow the rest of the page. */
  private static final Pattern SELF_CLOSED =
      Pattern.compile("(?i)<(title|script|style|textarea|iframe)(?:\\s[^<>]{0,500})?/>");

  private HtmlText() {}

  static void read(byte[] bytes, BlockWriter out) throws IOException, SAXException, TikaException {
    read(IOUtils.toString(TextDecoder.reader(bytes, () -> declaredCharset(bytes))), out);
  }

  static @Nullable Charset declaredCharset(byte[] bytes) throws IOException {
    return new StandardHtmlEncodingDetector()
        .detect(new ByteArrayInputStream(bytes), new Metadata());
  }

  static void read(String page, BlockWriter out) throws IOException, SAXException, TikaException {
    ParseContext context = EmbeddedFiles.ignored();
    context.set(HtmlMapper.class, new EveryElement());
    new JSoupParser((stream, metadata) -> UTF_8)
        .parseString(
            SELF_CLOSED.matcher(page).replaceAll("<$1></$1>"),
            XhtmlBlocks.ofPage(out),
            new Metadata(),
            context);
  }

  /** Tika's default drops the tags that it does not know, which joins the words on either side. */
  private static final class EveryElement implements HtmlMapper {

    private static final Set<String> NEEDED = Names.of("hidden style role colspan");

    @Override
    public String mapSafeElement(String name) {
      return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isDiscardElement(String name) {
      return XhtmlBlocks.UNSEEN.contains(name.toLowerCase(Locale.ROOT));
    }

    @Override
    public @Nullable String mapSafeAttribute(String element, String attribute) {
      return NEEDED.contains(attribute) ? attribute : null;
    }
  }
}
