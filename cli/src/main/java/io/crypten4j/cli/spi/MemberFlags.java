package io.crypten4j.cli.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The flags of the JVMs that {@link LocalMembers} starts. */
final class MemberFlags {
  private static final String HEAP_SHARE = "-XX:MaxRAMPercentage=";

  private MemberFlags() {}

  /** The JVM flags that all members get. The launcher script gives its own JVM the same. */
  static List<String> of(int members, List<String> extra) {
    List<String> chosen = new ArrayList<>(extra);
    String options = Objects.requireNonNullElse(System.getenv("CRYPTEN_JAVA_OPTS"), "");
    Pattern.compile("\\S+").matcher(options).results().forEach(flag -> chosen.add(flag.group()));

    List<String> flags = new ArrayList<>(launcherFlags(members));
    flags.add("-Dcrypten.terminal=" + Boolean.getBoolean("crypten.terminal"));
    if (chosen.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
      flags.add("-XX:+UseParallelGC");
    }
    // Left to grow, the young generation is never done touching new memory.
    if (chosen.stream().noneMatch(flag -> flag.matches("-Xmx\\d+[kKmM]|-XX:\\+Use\\w+GC"))) {
      flags.add("-Xmn256m");
    }
    if (offersHugePages()) {
      flags.add("-XX:+UseTransparentHugePages");
    }
    flags.addAll(sharingFlags(System.getProperty("crypten.classes", "")));
    flags.addAll(chosen);
    return flags;
  }

  /** The launcher's class archive, which fits only JVMs with pointers as wide as its own. */
  static List<String> sharingFlags(String archive) {
    if (archive.isEmpty()) {
      return List.of();
    }
    String use = "-XX:SharedArchiveFile=" + archive;
    return archive.endsWith("-wide.jsa") ? List.of(use, "-XX:-UseCompressedOops") : List.of(use);
  }

  /** The flags in the launchers' own file, with the memory divided between the members. */
  private static List<String> launcherFlags(int members) {
    try (InputStream in =
        Objects.requireNonNull(MemberFlags.class.getResourceAsStream("jvm.options"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> line.startsWith("-"))
          .map(flag -> flag.startsWith(HEAP_SHARE) ? divided(flag, members) : flag)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the members' JVM flags", e);
    }
  }

  private static String divided(String heapFlag, int members) {
    return HEAP_SHARE
        + Math.max(1, Integer.parseInt(heapFlag.substring(HEAP_SHARE.length())) / members);
  }

  /** A growing heap spends up to a third of its time in faults of small pages. */
  private static boolean offersHugePages() {
    try {
      return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
          .contains("[madvise]");
    } catch (IOException e) {
      return false;
    }
  }
}
