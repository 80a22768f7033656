package io.crypten4j.data.internal.join;

import static io.crypten4j.crypto.spi.Curve25519.POINT_BYTES;

import io.crypten4j.autograd.RowOrder;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.join.OwnerRows.Outline;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.spi.LocalWork;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The protocol of a {@link HiddenJoin}.
 *
 * <p>The anchor puts each id into a bin of its own. By an oblivious pseudorandom function it gets
 * that token's pad from each sender, and with the pad one entry of the sender's store: the id's
 * columns less the bin's masks, or noise. Both look uniform. The masks move to the anchor's rows in
 * secret, and are added there.
 *
 * <p>Blinded points and stores look random to all, so it does no harm that every party gets them.
 */
final class CircuitPsi {
  /** A second or two of work between messages, so that a peer's failure is soon noticed. */
  private static final int IDS_A_STEP = 4096;

  private static final int WORDS_A_PIECE = 1 << 22;
  private static final int WORDS_A_MESSAGE = 1 << 21;

  private final Session mpc;
  private final Party anchor;
  private final JoinMessages messages;
  private final List<Outline> outlines;
  private final CuckooTable table;
  private final PartyLocal<JoinAnchor> atAnchor;
  private final Map<Integer, JoinSender> ownSenders = new HashMap<>();
  private final RowOrder binsByRow;

  CircuitPsi(Party anchor, PartyLocal<OwnerRows> own) {
    this.anchor = anchor;
    mpc = anchor.session();
    messages = new JoinMessages(mpc, WORDS_A_MESSAGE);
    outlines =
        mpc.parties().stream()
            .map(party -> Outline.reveal(messages, party, own.supply(party, OwnerRows::outline)))
            .toList();
    table = CuckooTable.forIds(outline(anchor).rows(), mpc.publicSeed());
    atAnchor = PartyLocal.makeAt(anchor, () -> new JoinAnchor(own.of(anchor).keys(), table));
    senders()
        .forEach(
            sender ->
                at(
                    sender,
                    () -> ownSenders.put(sender.rank(), new JoinSender(own.of(sender), table))));
    derivePads();
    binsByRow =
        RowOrder.of(
            Integers.from(
                anchor, Shape.of(table.bins()), atAnchor.supply(anchor, JoinAnchor::binsByRow)));
  }

  List<Party> senders() {
    return mpc.parties().stream().filter(party -> party.rank() != anchor.rank()).toList();
  }

  Outline outline(Party owner) {
    return outlines.get(owner.rank());
  }

  /**
   * Secret words for each of the anchor's rows: 0 and then the sender's columns if it holds the id,
   * and otherwise noise.
   */
  Tensor fetch(Party sender) {
    int tokens = CuckooTable.CHOICES * outline(sender).rows();
    List<Piece> pieces =
        Piece.split(outline(sender).width(), Math.max(tokens, table.bins()), WORDS_A_PIECE);
    return Tensor.cat(1, pieces.stream().map(piece -> fetch(sender, tokens, piece)).toList());
  }

  private Tensor fetch(Party sender, int tokens, Piece piece) {
    int rows = outline(anchor).rows();
    PartyLocal<ObliviousKeyValueStore> made =
        PartyLocal.makeAt(sender, () -> local(sender).store(piece));
    ObliviousKeyValueStore store =
        messages.store(sender, tokens, piece.width(), () -> made.of(sender));
    Tensor masks =
        Integers.from(
            sender, Shape.of(table.bins(), piece.width()), () -> local(sender).masks(piece));
    Tensor masked =
        Integers.from(
            anchor,
            Shape.of(rows, piece.width()),
            () -> atAnchor.of(anchor).lookUp(sender, piece, store));
    return masked.add(binsByRow.apply(masks).slice(0, 0, rows));
  }

  /**
   * The anchor unblinds one step's answers and blinds the next, while the senders do their own ids.
   */
  private void derivePads() {
    int longest = outlines.stream().mapToInt(Outline::rows).max().orElse(0);
    int rows = outline(anchor).rows();
    for (int step = 0; step < longest; step += IDS_A_STEP) {
      int start = step;
      int first = Math.min(rows, start);
      int end = Math.min(rows, start + IDS_A_STEP);
      int length = (end - first) * POINT_BYTES;
      senders()
          .forEach(sender -> at(sender, () -> local(sender).derivePads(start, start + IDS_A_STEP)));
      PartyLocal<byte[]> blinded =
          PartyLocal.makeAt(anchor, () -> atAnchor.of(anchor).blindedPoints(first, end));
      byte[] questions = messages.bytes(anchor, length, () -> blinded.of(anchor));
      Map<Party, PartyLocal<byte[]>> made = new LinkedHashMap<>();
      senders()
          .forEach(
              sender ->
                  made.put(
                      sender,
                      PartyLocal.makeAt(sender, () -> local(sender).evaluate(anchor, questions))));
      Map<Party, byte[]> answers = new LinkedHashMap<>();
      made.forEach(
          (sender, own) ->
              answers.put(sender, messages.bytes(sender, length, () -> own.of(sender))));
      at(
          anchor,
          () ->
              answers.forEach(
                  (sender, points) -> atAnchor.of(anchor).takeEvaluations(sender, first, points)));
    }
  }

  private JoinSender local(Party sender) {
    return Objects.requireNonNull(ownSenders.get(sender.rank()));
  }

  private void at(Party party, Runnable work) {
    if (party.isSelf()) {
      LocalWork.run(mpc, work);
    }
  }
}
