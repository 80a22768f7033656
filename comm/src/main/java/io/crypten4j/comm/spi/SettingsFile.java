package io.crypten4j.comm.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The text format of cluster, roster and key files: a {@code format} line, then a {@code [section]}
 * of {@code setting = value} lines for each member. Errors never quote a line, which might hold a
 * key.
 */
public final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,63}");

  /** A byte-order mark, and the no-break spaces that mail and web pages put in. */
  private static final Pattern ODD_SPACE = Pattern.compile("[\\uFEFF\\p{Zs}]");

  private SettingsFile() {}

  /** The first setting of a file of this kind. */
  public static String formatLine(String kind, int version) {
    return "format = crypten4j-" + kind + " " + version;
  }

  public static List<Section> read(Path file, String kind, int version, List<String> settings) {
    List<String> lines = ODD_SPACE.matcher(text(file, kind)).replaceAll(" ").lines().toList();
    List<Section> sections = new ArrayList<>();
    boolean formatSeen = false;
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).replaceFirst("#.*", "").strip();
      if (line.isEmpty()) {
        continue;
      }
      if (!formatSeen) {
        checkFormat(file, line, kind, version);
        formatSeen = true;
      } else if (line.startsWith("[") && line.endsWith("]")) {
        sections.add(new Section(file, number, line.substring(1, line.length() - 1).strip()));
      } else {
        String[] pair = line.split("=", 2);
        if (sections.isEmpty() || pair.length < 2 || !settings.contains(pair[0].strip())) {
          throw error(file, number, "expected [NAME], or under it SETTING = VALUE for " + settings);
        }
        sections.get(sections.size() - 1).put(pair[0].strip(), pair[1].strip(), number);
      }
    }
    if (sections.isEmpty()) {
      throw new IllegalArgumentException(file + " names no member; expected a " + kind + " file");
    }
    return sections;
  }

  /** Names also name files, so they hold no separators. */
  public static String validName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'%s' cannot name a member; use 1 to 64 letters, digits, '_' and, after the first, '-' or '.'"
              .formatted(name));
    }
    return name;
  }

  /** Replaces any earlier file in a single step. */
  public static void write(Path file, String kind, CharSequence text) {
    byte[] bytes = text.toString().getBytes(UTF_8);
    if (bytes.length > MAX_BYTES) {
      throw new IllegalArgumentException(
          file + " would be over 1 MB, which is the most for a " + kind + " file");
    }
    try {
      FileDraft.writePublic(file, out -> out.write(bytes));
    } catch (IOException e) {
      throw FileErrors.cannot("write the " + kind + " file", file, e);
    }
  }

  private static String text(Path file, String kind) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IllegalArgumentException(file + " is over 1 MB, so it is no " + kind + " file");
      }
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw FileErrors.cannot("read the " + kind + " file", file, e);
    }
  }

  private static void checkFormat(Path file, String line, String kind, int version) {
    String prefix = "format=crypten4j-" + kind;
    String bare = line.replaceAll("\\s", "");
    if (!bare.matches(prefix + "[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          "%s is not a %s file, which is UTF-8 text that starts with '%s'"
              .formatted(file, kind, formatLine(kind, version)));
    }
    int found = Integer.parseInt(bare.substring(prefix.length()));
    if (found != version) {
      throw new IllegalArgumentException(
          "%s is a %s file of version %s; this release reads version %s"
              .formatted(file, kind, found, version));
    }
  }

  private static IllegalArgumentException error(Path file, int line, String message) {
    return new IllegalArgumentException(file + ", line " + line + ": " + message);
  }

  /** One member's settings. */
  public static final class Section {
    private final Path file;
    private final int line;
    private final String name;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Integer> lines = new HashMap<>();

    private Section(Path file, int line, String name) {
      this.file = file;
      this.line = line;
      try {
        this.name = validName(name);
      } catch (IllegalArgumentException e) {
        throw error(file, line, String.valueOf(e.getMessage()));
      }
    }

    public boolean has(String setting) {
      return values.containsKey(setting);
    }

    public String name() {
      return name;
    }

    /** Adds the file and line to the parser's complaint. */
    public <T> T get(String setting, Function<String, T> parser) {
      String value = values.get(setting);
      if (value == null) {
        throw error(file, line, "[" + name + "] lacks its '" + setting + "' line");
      }
      try {
        return parser.apply(value);
      } catch (IllegalArgumentException e) {
        throw error(file, lines.getOrDefault(setting, line), String.valueOf(e.getMessage()));
      }
    }

    private void put(String setting, String value, int number) {
      if (values.put(setting, value) != null) {
        throw error(file, number, "[" + name + "] gives its '" + setting + "' twice");
      }
      lines.put(setting, number);
    }
  }
}
