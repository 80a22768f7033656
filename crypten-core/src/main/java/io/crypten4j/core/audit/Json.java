package io.crypten4j.core.audit;

import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;

/** Writes a record's lines, for which the core takes no library. */
final class Json {
  private static final Set<String> RESERVED = Set.of("time", "event", "last", "count");

  private Json() {}

  /** The members of an object, without its braces. */
  static String members(String event, Map<String, ?> fields) {
    StringBuilder text = new StringBuilder("\"event\":");
    string(event, text);
    fields.forEach(
        (name, value) -> {
          if (RESERVED.contains(name)) {
            throw new IllegalArgumentException("the record itself sets the field '" + name + "'");
          }
          member(name, value, text.append(','));
        });
    return text.toString();
  }

  private static void member(Object name, Object value, StringBuilder text) {
    string(name.toString(), text);
    value(value, text.append(':'));
  }

  private static void value(Object value, StringBuilder text) {
    String separator = "";
    if (value instanceof Map<?, ?> map) {
      text.append('{');
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        member(entry.getKey(), entry.getValue(), text.append(separator));
        separator = ",";
      }
      text.append('}');
    } else if (value instanceof Collection<?> list) {
      text.append('[');
      for (Object element : list) {
        value(element, text.append(separator));
        separator = ",";
      }
      text.append(']');
    } else if (value instanceof Integer || value instanceof Long || value instanceof Boolean) {
      text.append(value);
    } else {
      string(value.toString(), text);
    }
  }

  /** Also escapes what would let a peer's text break a line, or turn it around on a screen. */
  private static void string(String value, StringBuilder text) {
    text.append('"');
    for (int point : value.codePoints().toArray()) {
      switch (Character.getType(point)) {
        // Strict readers refuse half a pair, even as an escape.
        case Character.SURROGATE -> text.append('?');
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR -> {
          for (char unit : Character.toChars(point)) {
            text.append("\\u").append(HexFormat.of().toHexDigits(unit));
          }
        }
        default -> text.append(point == '"' || point == '\\' ? "\\" : "").appendCodePoint(point);
      }
    }
    text.append('"');
  }
}
