package io.crypten4j.test.fuzz;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.core.io.Shares;
import io.crypten4j.test.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * The header of each protocol's saved shares, changed alike in every party's file, and loaded in a
 * real session.
 */
final class ProtocolSharesTarget extends SampleTarget {
  private static final List<Protocol> PROTOCOLS =
      List.of(Protocol.DEALER, Protocol.THREE_PARTY, Protocol.TWO_PARTY, Protocol.SPDZ2K);

  ProtocolSharesTarget() {
    super(
        PROTOCOLS.stream()
            .map(protocol -> stored(protocol, "clinic").header().toByteArray())
            .toList());
  }

  private static StoredShares stored(Protocol protocol, String party) {
    String folder = protocol == Protocol.DEALER ? "0.2.0" : "0.2.0/protocols/" + protocol;
    return StoredShares.read(Samples.at(folder).resolve(party + ".shares"));
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(SharesHeader.parser(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    Optional<SharesHeader> header = Inputs.message(SharesHeader.parser(), bytes);
    if (header.isEmpty()) {
      return false;
    }
    Protocol protocol = PROTOCOLS.get(sample);
    List<String> parties = stored(protocol, "clinic").header().getPartiesList();
    Map<String, byte[]> files =
        new HashMap<>(Map.of("clinic", stored(protocol, "clinic").with(header.get())));
    for (String party : parties.subList(1, parties.size())) {
      StoredShares own = stored(protocol, party);
      files.put(
          party,
          own.with(
              header.get().toBuilder()
                  .setParty(party)
                  .setMaskSeed(own.header().getMaskSeed())
                  .build()));
    }
    try {
      return Checks.parsed(
              "the stream",
              () ->
                  Session.localResults(
                      parties,
                      Settings.defaults().withProtocol(protocol),
                      mpc -> revealed(mpc, files.get(mpc.self().name()))))
          .isPresent();
    } catch (PeerException cheatingOrDisagreement) {
      return false;
    }
  }

  private static List<PlainTensor> revealed(Session mpc, byte[] file) {
    return Shares.load(mpc, new ByteArrayInputStream(file)).tensors().values().stream()
        .map(value -> Tensor.of(value).reveal())
        .toList();
  }
}
