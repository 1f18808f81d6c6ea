package dev.staygone.content;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.jspecify.annotations.Nullable;

/** Writes a spreadsheet's numbers as their cells show them. */
final class CellValues {
  private static final int SHORT_DATE = 14;
  private static final int SHORT_DATE_AND_TIME = 22;
  private static final Pattern WHOLE = Pattern.compile("-?\\d+");

  /** POI would print the brackets of a currency such as {@code [$€]}. */
  private static final Pattern CURRENCY = Pattern.compile("\\[\\$([^\\]-]++)(?:-\\w++)?]");

  private static final MathContext EXCEL_PRECISION = new MathContext(15);

  /** A fixed locale, so that the text does not differ between machines. */
  private final DataFormatter formatter = new DataFormatter(Locale.US);

  private final boolean from1904;

  CellValues(boolean from1904) {
    this.from1904 = from1904;
  }

  /** Without a format, a long number keeps all its digits, since it is usually an ID. */
  String show(String stored, int formatId, @Nullable String format) {
    double value = Double.parseDouble(stored);
    boolean whole = WHOLE.matcher(stored).matches();
    if (format == null
        || format.equalsIgnoreCase("General")
        || format.equals("@")
        || (whole && format.equals("0"))) {
      return whole ? stored : plain(value);
    }
    // These two formats are shown in the reader's own order of day and month.
    return switch (formatId) {
      case SHORT_DATE -> formatter.formatRawCellContents(value, -1, "yyyy-mm-dd", from1904);
      case SHORT_DATE_AND_TIME ->
          formatter.formatRawCellContents(value, -1, "yyyy-mm-dd hh:mm", from1904);
      default ->
          formatter.formatRawCellContents(
              value,
              formatId,
              format.contains("[$") ? CURRENCY.matcher(format).replaceAll("\"$1\"") : format,
              from1904);
    };
  }

  static String plain(double value) {
    BigDecimal exact = BigDecimal.valueOf(value);
    return (value == Math.rint(value) ? exact : exact.round(EXCEL_PRECISION))
        .stripTrailingZeros()
        .toPlainString();
  }
}
