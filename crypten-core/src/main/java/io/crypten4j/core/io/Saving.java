package io.crypten4j.core.io;

import com.google.protobuf.ByteString;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.Saved;
import io.crypten4j.core.internal.mpc.Seal;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.format.Failures;
import io.crypten4j.core.spi.format.ShareFile;
import io.crypten4j.core.spi.format.Words;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.Verdict;
import io.crypten4j.core.spi.tensor.ops.Outgoing;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One party's side of one save: all write a draft, and only then does any replace old content. */
final class Saving {
  /** Starts a draft for the save with an id. */
  interface Target {
    ShareStore.Draft create(String saveId) throws IOException;
  }

  private final Context context;
  private final String name;
  private final Map<String, Value> tensors = new LinkedHashMap<>();
  private final Map<String, Outgoing> secrets = new TreeMap<>();
  private ShareStore.@Nullable Draft draft;

  Saving(Session session, Map<String, ? extends TensorValue> given, String name) {
    this.context = Context.of(session);
    this.name = name;
    given.forEach(
        (key, tensor) -> {
          Value value = Value.of(tensor);
          if (value instanceof Secret secret && !secret.context().equals(context)) {
            throw new IllegalArgumentException(
                "save: the tensor '" + key + "' belongs to another session");
          }
          tensors.put(Objects.requireNonNull(key, "save: a tensor's name is null"), value);
        });
  }

  String run(Map<String, String> metadata, Target target) {
    Session session = context.session();
    new TreeMap<>(tensors)
        .forEach(
            (key, value) -> {
              if (value instanceof Secret secret) {
                secrets.put(key, Outgoing.of(secret));
              }
            });
    Verdict.require(context, secrets.values().stream().map(Outgoing::secret).toList());
    Saved saved =
        context.transcript().record(() -> "save " + tensors.size() + " tensors", this::plan);
    String id =
        HexFormat.of().toHexDigits(session.publicSeed())
            + HexFormat.of().toHexDigits(session.publicSeed());
    context.finish();
    try {
      together(
          "write its shares",
          () -> {
            SharesHeader header = header(id, metadata, saved);
            ShareStore.Draft started = target.create(id);
            draft = started;
            ShareFile.write(header, out -> write(saved, out), started.out());
            started.prepare();
          });
      together("put its saved shares in place", () -> Objects.requireNonNull(draft).commit());
    } finally {
      closeDraft();
    }
    return id;
  }

  /** Goes by name, since a map's own order may differ between parties. */
  private Saved plan() {
    secrets
        .values()
        .forEach(
            secret ->
                context
                    .audit()
                    .disclose(DisclosureKind.SAVE, secret.form().dtype(), secret.form().shape()));
    new TreeMap<>(tensors)
        .forEach(
            (key, value) ->
                context.transcript().digest().add(key.hashCode()).add(value.fingerprint()));
    return context
        .backend()
        .save(
            secrets.values().stream()
                .flatMap(secret -> secret.limbs().stream())
                .map(Fixed::operand)
                .toList());
  }

  private void write(Saved saved, OutputStream out) throws IOException {
    Iterator<Supplier<WordSource>> vectors = saved.vectors().iterator();
    for (Map.Entry<String, Value> entry : new TreeMap<>(tensors).entrySet()) {
      Outgoing secret = secrets.get(entry.getKey());
      if (secret == null) {
        Words.write((Plain) entry.getValue(), Long.BYTES, out);
        continue;
      }
      for (Fixed limb : secret.limbs()) {
        Words.write(vectors.next().get(), limb.shape().numel(), Long.BYTES, out);
      }
    }
  }

  private SharesHeader header(String id, Map<String, String> metadata, Saved saved) {
    Session session = context.session();
    SharesHeader.Builder header =
        SharesHeader.newBuilder()
            .setId(id)
            .setParty(session.self().name())
            .addAllParties(session.parties().stream().map(Party::name).toList())
            .setSimulated(context.isSimulated())
            .setFractionalBits(session.settings().fractionalBits())
            .putAllMetadata(metadata);
    Supplier<Seal> seal = saved.seal();
    if (seal != null) {
      header
          .setMaskSeed(ByteString.copyFrom(seal.get().seed()))
          .setSeedsDigest(ByteString.copyFrom(seal.get().digest()));
    }
    tensors.forEach(
        (key, value) -> {
          Outgoing secret = secrets.get(key);
          header.addTensors(ShareFile.entry(key, value, secret == null ? null : secret.form()));
        });
    return header.build();
  }

  private interface Stage {
    void run() throws IOException;
  }

  private void together(String task, Stage stage) {
    Outcomes.gather(
        context.session(),
        task,
        () -> {
          try {
            stage.run();
            return "";
          } catch (IOException e) {
            throw Failures.writing(name, e);
          }
        });
  }

  private void closeDraft() {
    try {
      if (draft != null) {
        draft.close();
      }
    } catch (IOException | RuntimeException e) {
      // The parties have agreed on the outcome, and one alone must not change it.
      LoggerFactory.getLogger(Saving.class).warn("could not clean up after saving {}", name, e);
    }
  }
}
