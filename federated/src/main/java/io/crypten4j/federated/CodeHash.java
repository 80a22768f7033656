package io.crypten4j.federated;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Layer;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hash of the code in a report, as SHA-256 in hexadecimal. */
final class CodeHash {
  private static final List<Class<?>> ONE_OF_EACH_MODULE =
      List.of(Cluster.class, Session.class, Tensor.class, Layer.class, Roster.class);

  private static @Nullable String code;

  private CodeHash() {}

  /** Covers each class's name and bytes, so that it is the same for folders and for jars. */
  static synchronized String get() {
    if (code == null) {
      Map<String, String> classes = new TreeMap<>();
      ONE_OF_EACH_MODULE.forEach(type -> addModule(type, classes));
      code = Sha256.hex(classes.toString());
    }
    return code;
  }

  private static void addModule(Class<?> type, Map<String, String> classes) {
    String folder = type.getPackageName().replace('.', '/') + "/";
    URL location = Objects.requireNonNull(type.getResource(type.getSimpleName() + ".class"));
    try {
      // Only the connection can open a jar inside another, as in a Spring Boot application.
      if (location.openConnection() instanceof JarURLConnection connection) {
        connection.setUseCaches(false);
        try (JarFile jar = connection.getJarFile()) {
          addEntries(jar, folder, classes);
        }
      } else {
        addFiles(Path.of(location.toURI()).resolveSibling(""), folder, classes);
      }
    } catch (IOException | URISyntaxException | FileSystemNotFoundException e) {
      throw new IllegalStateException(
          "cannot hash " + type.getPackageName() + "; it must be a jar or a folder of classes", e);
    }
  }

  private static void addEntries(JarFile jar, String folder, Map<String, String> classes)
      throws IOException {
    for (JarEntry entry : jar.stream().toList()) {
      if (entry.getName().startsWith(folder) && entry.getName().endsWith(".class")) {
        try (InputStream in = jar.getInputStream(entry)) {
          classes.put(entry.getName(), Sha256.hex(in.readAllBytes()));
        }
      }
    }
  }

  private static void addFiles(Path root, String folder, Map<String, String> classes)
      throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        String name = folder + root.relativize(file).toString().replace('\\', '/');
        classes.put(name, Sha256.hex(Files.readAllBytes(file)));
      }
    }
  }
}
