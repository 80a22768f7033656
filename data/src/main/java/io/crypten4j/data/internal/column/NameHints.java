package io.crypten4j.data.internal.column;

import io.crypten4j.data.internal.text.Text;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column's name says of its numbers. */
public final class NameHints {
  private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Set<String> CODES =
      words(
          "zip zipcode postcode postal postalcode plz postleitzahl pincode cep fips naics nace isco mcc icd drg sku");
  private static final Set<String> MAYBE_CODES =
      words(
          "code cd id type category class group segment region district county state country area branch store shop department dept channel occupation industry sic");
  private static final Set<String> CLASSES =
      words(
          "class classes classification species digit letter category type kind code id group cluster segment variety cultivar genre topic diagnosis status state outcome activity");
  private static final Set<String> AMOUNTS =
      words(
          "count counts number num n total sum amount quantity qty size grade rating score stars quality points age years months weeks days hours minutes visits claims children rings price cost income population distance rate percent");

  private NameHints() {}

  /** Such as {@code home_zip}, but not {@code zip_population}. */
  static boolean saysCodes(String column) {
    return has(column, CODES) && !saysAmount(column);
  }

  /** Such as {@code branch}, which may also be {@code lines_of_code}. */
  static boolean suggestsCodes(String column) {
    return endsIn(column, MAYBE_CODES);
  }

  /** The last word counts, as in {@code age_group}. */
  public static boolean saysClasses(String label) {
    return endsIn(label, CLASSES);
  }

  public static boolean saysAmount(String column) {
    return has(column, AMOUNTS);
  }

  private static boolean has(String column, Set<String> wanted) {
    return wordsOf(column).anyMatch(wanted::contains);
  }

  private static boolean endsIn(String column, Set<String> wanted) {
    return wordsOf(column).reduce((earlier, last) -> last).filter(wanted::contains).isPresent();
  }

  private static Stream<String> wordsOf(String column) {
    return WORD_BREAK.splitAsStream(column).map(Text::category);
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }
}
