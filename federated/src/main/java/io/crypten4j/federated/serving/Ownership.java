package io.crypten4j.federated.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.federated.internal.quota.QuotaStore;
import io.crypten4j.federated.internal.wire.ServingOffer;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.ModelInputs;
import io.crypten4j.nn.spi.OnnxAccess;
import java.nio.file.Path;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** What only the owner's server has. It keeps the plain model, to share it anew in each session. */
record Ownership(OnnxModel model, ServingOffer offer, Meter meter) {

  /** Without a quota file, the rows are counted in memory. */
  static Ownership of(
      ServedModel served, MemberKey key, ServerOptions options, @Nullable Path quotaFile) {
    OnnxModel model = OnnxModel.read(served.file());
    options
        .settings()
        .audit()
        .map(audit -> audit.of(key.name()))
        .ifPresent(
            record -> {
              record.input(ModelInputs.MODEL, served.file());
              ModelInputs.external(record, model.externalFiles());
            });
    Terms terms = Terms.of(served, model, key.name(), options);
    ServingOffer offer =
        ServingOffer.newBuilder().setTerms(terms.bytes()).setModelTag(tag(model, key)).build();
    QuotaStore store =
        quotaFile == null ? QuotaStore.inMemory() : QuotaStore.openOrCreate(quotaFile);
    return new Ownership(model, offer, new Meter(terms, new Pairings(terms, model), store));
  }

  /** The same for every start with this key, whatever the working folder and the model's path. */
  static Path usualQuotaFile(MemberKey key) {
    String state = System.getenv("XDG_STATE_HOME");
    Path folder =
        state == null || state.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".local", "state")
            : Path.of(state);
    return folder.resolve("crypten4j").resolve(Meter.keyHash(key.certificate()) + ".quota");
  }

  /**
   * Shows the other servers whether an owner that returns has the same weights. Under a key that
   * they lack, it lets them test no guess.
   */
  private static ByteString tag(OnnxModel model, MemberKey key) {
    Mac mac = Sha256.keyed(Credential.of(key).privateKey().getEncoded());
    mac.update("crypten4j model tag 1\n".getBytes(UTF_8));
    return ByteString.copyFrom(mac.doFinal(OnnxAccess.coded(model).digest()));
  }
}
