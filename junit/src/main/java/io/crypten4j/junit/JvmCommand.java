package io.crypten4j.junit;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** The command that starts a JVM like this one. */
final class JvmCommand {
  private static final String VECTOR_MODULE = "jdk.incubator.vector";

  /** Not debuggers, recorders or logs, whose ports and files belong to one JVM. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "-D(?!com\\.sun\\.management|jdk\\.module|java\\.class\\.path).*|-X(mx|ss).*"
              + "|-XX:([+-]Use|[+-]Unlock|Use|Max|ActiveProcessorCount).*"
              + "|-(ea|da|enableassertions|disableassertions)(:.*)?|-javaagent:(?!.*idea).*"
              + "|--enable-preview|--sun-misc-unsafe-memory-access=.*"
              + "|--enable-native-access=ALL-UNNAMED"
              + "|--add-(opens|exports)=(java|jdk)\\..*=ALL-UNNAMED");

  /** Surefire leaves its own jars, JUnit's launcher among them, out of the first. */
  private static final List<String> PATH_PROPERTIES =
      List.of("java.class.path", "surefire.real.class.path", "jdk.module.path");

  private JvmCommand() {}

  /** Writes the class path and the system properties into the folder, and returns the command. */
  static List<String> prepare(Path folder, Class<?> testClass) throws IOException {
    Properties properties = new Properties();
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> !name.startsWith("jdk.module."))
        .forEach(name -> properties.setProperty(name, System.getProperty(name, "")));
    try (OutputStream out = Files.newOutputStream(folder.resolve(Mailbox.PROPERTIES_FILE))) {
      properties.store(out, null);
    }
    // A class path can be longer than a command line may be.
    String quoted = classPath(testClass).replace("\\", "\\\\").replace("\"", "\\\"");
    Path options = folder.resolve("class-path.options");
    Files.writeString(options, "-cp \"" + quoted + "\"\n", nativeCharset());

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(INHERITED.asMatchPredicate())
        .forEach(command::add);
    if (ModuleLayer.boot().findModule(VECTOR_MODULE).isPresent()) {
      command.add("--add-modules=" + VECTOR_MODULE);
    }
    command.add("@" + options);
    return command;
  }

  private static Charset nativeCharset() {
    return Charset.forName(System.getProperty("native.encoding", "UTF-8"));
  }

  private static String classPath(Class<?> testClass) {
    Set<String> entries = new LinkedHashSet<>();
    for (ClassLoader at = testClass.getClassLoader(); at != null; at = at.getParent()) {
      if (at instanceof URLClassLoader loader) {
        for (URL url : loader.getURLs()) {
          if (url.getProtocol().equals("file")) {
            entries.add(path(url));
          }
        }
      }
    }
    PATH_PROPERTIES.forEach(name -> entries.add(System.getProperty(name, "")));
    entries.remove("");
    return String.join(File.pathSeparator, entries);
  }

  private static String path(URL url) {
    try {
      return Path.of(url.toURI()).toString();
    } catch (URISyntaxException e) {
      // Some loaders leave spaces unescaped.
      return url.getPath();
    }
  }
}
