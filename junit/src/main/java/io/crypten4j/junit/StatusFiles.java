package io.crypten4j.junit;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The files through which a member's process reports to the test's JVM, leaving its output to the
 * test. They last for one run, and both ends run the same code.
 */
record StatusFiles(Path folder, String member) {
  static final String PROPERTIES_FILE = "system.properties";

  enum Note {
    STARTED,
    FINISHED,
    FAILURE,
    STACK
  }

  boolean has(Note note) {
    return Files.exists(file(note));
  }

  void discard(Note note) throws IOException {
    Files.deleteIfExists(file(note));
  }

  void post(Note note) {
    write(note, new byte[0]);
  }

  void post(Note note, MemberFailure failure) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(failure.kind().name());
      out.writeUTF(failure.time().toString());
      RemoteThrowable.write(failure.cause(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    write(note, bytes.toByteArray());
  }

  @Nullable MemberFailure read(Note note) {
    if (!has(note)) {
      return null;
    }
    try (DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file(note))))) {
      return new MemberFailure(
          member,
          MemberFailure.Kind.valueOf(in.readUTF()),
          Instant.parse(in.readUTF()),
          RemoteThrowable.read(in));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the report of " + member, e);
    }
  }

  private void write(Note note, byte[] content) {
    publish(file(note), content);
  }

  /** A reader in another process sees all of the file or none. */
  static void publish(Path file, byte[] content) {
    try {
      Files.move(
          Files.write(Path.of(file + ".part"), content), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file, e);
    }
  }

  private Path file(Note note) {
    return folder.resolve(member + "." + note);
  }
}
