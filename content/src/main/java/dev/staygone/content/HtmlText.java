package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.html.HtmlMapper;
import org.apache.tika.parser.html.JSoupParser;
import org.apache.tika.parser.html.charsetdetector.StandardHtmlEncodingDetector;
import org.jspecify.annotations.Nullable;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/** Extracts an HTML document's title and text. */
final class HtmlText {
  private HtmlText() {}

  static void parse(byte[] bytes, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    Reader page =
        TextDecoder.reader(
            bytes,
            () ->
                new StandardHtmlEncodingDetector()
                    .detect(new ByteArrayInputStream(bytes), new Metadata()));
    context.set(HtmlMapper.class, new EveryElement());
    new JSoupParser((stream, metadata) -> UTF_8)
        .parseString(IOUtils.toString(page), text, new Metadata(), context);
  }

  /** Tika's default drops the tags that it does not know, which joins the words on either side. */
  private static final class EveryElement implements HtmlMapper {
    private static final Set<String> UNSEEN = Set.of("script", "style", "template");

    @Override
    public String mapSafeElement(String name) {
      return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isDiscardElement(String name) {
      return UNSEEN.contains(name.toLowerCase(Locale.ROOT));
    }

    @Override
    public @Nullable String mapSafeAttribute(String element, String attribute) {
      return null;
    }
  }
}
