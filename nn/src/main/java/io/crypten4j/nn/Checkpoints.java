package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.core.io.Shares;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Saves a model, its optimiser and a position, so that training survives the death of any member at
 * any moment. Every party makes the same calls, with a folder of its own.
 *
 * <pre>{@code
 * Checkpoints checkpoints = Checkpoints.open(mpc, myFolder);
 * for (long epoch = checkpoints.restore(model, sgd); epoch < 10; epoch++) {
 *   train(epoch);
 *   checkpoints.save(model, sgd, epoch + 1);
 * }
 * }</pre>
 *
 * <p>A checkpoint is deleted only when all parties hold two newer ones. It holds fresh shares and
 * no key or mask, so a session that restores it repeats none.
 */
public final class Checkpoints {
  private static final String VERSION = "1";
  private static final String VERSION_KEY = "checkpoint-version";
  private static final String POSITION_KEY = "position";
  private static final String NOTE = "note.";
  private static final String MODEL = "model.";
  private static final String OPTIMIZER = "optimizer.";
  private static final int KEPT = 2;
  private static final Pattern LISTED = Pattern.compile("[0-9]{1,17} .*");

  /** What a checkpoint says of itself. */
  public static final class Info {
    private final long position;
    private final Map<String, String> notes;

    private Info(long position, Map<String, String> notes) {
      this.position = position;
      this.notes = Collections.unmodifiableMap(new TreeMap<>(notes));
    }

    /** The position that was saved. */
    public long position() {
      return position;
    }

    /** This party's own notes. */
    public Map<String, String> notes() {
      return notes;
    }

    /** Leaves out the notes, which may be private. */
    @Override
    public String toString() {
      return "Checkpoint[" + position + "]";
    }
  }

  private final Session mpc;
  private final CheckpointFolder folder;

  /** The checkpoints that all parties hold, by their numbers. */
  private final NavigableMap<Long, Info> common = new TreeMap<>();

  /** No party has a file with a higher number, so a save never replaces one. */
  private long lastNumber;

  private Checkpoints(Session mpc, CheckpointFolder folder) {
    this.mpc = mpc;
    this.folder = folder;
  }

  /**
   * Makes the folder if need be, and finds the checkpoints that all parties hold intact. The
   * parties learn the numbers and the random ids of each other's files.
   */
  public static Checkpoints open(Session mpc, Path folder) {
    Checkpoints checkpoints = new Checkpoints(mpc, new CheckpointFolder(folder));
    checkpoints.findCommon();
    return checkpoints;
  }

  /** The newest checkpoint that all parties hold. One party alone may call it. */
  public Optional<Info> newest() {
    return Optional.ofNullable(common.lastEntry()).map(Map.Entry::getValue);
  }

  /**
   * Loads the {@link #newest} checkpoint and returns its position. With none, it changes nothing
   * and returns 0.
   */
  public long restore(Layer model, Optimizer optimizer) {
    requireOwn(model, optimizer);
    if (common.isEmpty()) {
      return 0;
    }
    LoadedShares loaded = Shares.load(mpc, folder.file(common.lastKey()));
    Map<String, Tensor> state = part(loaded, MODEL);
    model.loadState(state);
    optimizer.loadState(
        FormerParameters.dropped(part(loaded, OPTIMIZER), state.keySet(), model, optimizer));
    return common.lastEntry().getValue().position();
  }

  /**
   * Loads the tensors that {@link #saveState} put in the {@link #newest} checkpoint, if there is
   * one.
   */
  public Optional<Map<String, Tensor>> restoreState() {
    return newest().map(info -> part(Shares.load(mpc, folder.file(common.lastKey())), MODEL));
  }

  /** Like {@link #save(Layer, Optimizer, long, Map)}, with no notes. */
  public void save(Layer model, Optimizer optimizer, long position) {
    save(model, optimizer, position, Map.of());
  }

  /**
   * Saves a checkpoint, and returns once all parties hold it.
   *
   * @param optimizer of this model's parameters, or of some of them
   * @param position such as the number of epochs done; equal at all parties
   * @param notes this party's own, which are stored in the clear and sent to nobody
   */
  public void save(Layer model, Optimizer optimizer, long position, Map<String, String> notes) {
    requireOwn(model, optimizer);
    save(model.state(), optimizer.state(), position, notes);
  }

  /** Saves any named tensors as a checkpoint, for a model that grows or has no optimiser. */
  public void saveState(Map<String, Tensor> state, long position, Map<String, String> notes) {
    save(state, Map.of(), position, notes);
  }

  private void save(
      Map<String, Tensor> model,
      Map<String, Tensor> optimizer,
      long position,
      Map<String, String> notes) {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    model.forEach((name, tensor) -> tensors.put(MODEL + name, tensor));
    optimizer.forEach((name, tensor) -> tensors.put(OPTIMIZER + name, tensor));
    // As a plain tensor, the position is compared between the parties.
    tensors.put(POSITION_KEY, Tensor.ofLongs(position));
    Map<String, String> metadata = new HashMap<>();
    notes.forEach((name, note) -> metadata.put(NOTE + name, note));
    metadata.put(VERSION_KEY, VERSION);
    metadata.put(POSITION_KEY, Long.toString(position));

    Shares.save(mpc, tensors, metadata, folder.file(++lastNumber));
    common.put(lastNumber, new Info(position, notes));
    while (common.size() > KEPT) {
      folder.delete(common.pollFirstEntry().getKey());
    }
  }

  /** A parameter outside the model would silently start afresh in a resumed run. */
  private static void requireOwn(Layer model, Optimizer optimizer) {
    if (!Set.copyOf(model.parameters()).containsAll(optimizer.parameters())) {
      throw new IllegalArgumentException(
          "the optimiser has a parameter that the model lacks, and a checkpoint holds only the model's; make it from model.parameters()");
    }
  }

  private void findCommon() {
    Map<Long, Optional<SaveInfo>> own = new TreeMap<>();
    try {
      own.putAll(folder.scan(mpc.self().name()));
      own.forEach((number, save) -> save.ifPresent(found -> requireVersion(number, found)));
    } catch (RuntimeException e) {
      mpc.abort();
      throw e;
    }
    String listing =
        own.entrySet().stream()
            .map(file -> file.getKey() + " " + file.getValue().map(SaveInfo::id).orElse("damaged"))
            .collect(Collectors.joining("\n"));
    List<List<String>> listings =
        Purpose.of("which checkpoints each party holds", () -> AllToAll.revealText(mpc, listing))
            .stream()
            .map(text -> text.lines().toList())
            .toList();
    lastNumber =
        mpc.parties().stream()
            .flatMapToLong(
                party -> listings.get(party.rank()).stream().mapToLong(line -> number(party, line)))
            .max()
            .orElse(0);
    own.forEach(
        (number, save) ->
            save.filter(
                    found -> listings.stream().allMatch(l -> l.contains(number + " " + found.id())))
                .ifPresent(found -> common.put(number, info(found))));
  }

  private static long number(Party sender, String listed) {
    if (!LISTED.matcher(listed).matches()) {
      throw Announced.malformed(sender);
    }
    return Long.parseLong(listed.substring(0, listed.indexOf(' ')));
  }

  private void requireVersion(long number, SaveInfo save) {
    if (!VERSION.equals(save.metadata().get(VERSION_KEY))) {
      throw new IllegalArgumentException(
          folder.file(number)
              + " is not a checkpoint of version "
              + VERSION
              + ", which this release reads");
    }
    if (!isLong(save.metadata().getOrDefault(POSITION_KEY, ""))) {
      throw new IllegalArgumentException(folder.file(number) + " is damaged: it has no position");
    }
  }

  private static boolean isLong(String text) {
    return text.matches("-?[0-9]{1,19}") && new BigInteger(text).bitLength() < Long.SIZE;
  }

  private static Info info(SaveInfo save) {
    return new Info(
        Long.parseLong(save.metadata().getOrDefault(POSITION_KEY, "")),
        withPrefix(save.metadata(), NOTE));
  }

  private static Map<String, Tensor> part(LoadedShares loaded, String prefix) {
    Map<String, Tensor> part = new LinkedHashMap<>();
    withPrefix(loaded.tensors(), prefix).forEach((name, value) -> part.put(name, Tensor.of(value)));
    return part;
  }

  private static <T> Map<String, T> withPrefix(Map<String, T> all, String prefix) {
    Map<String, T> part = new LinkedHashMap<>();
    all.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            part.put(name.substring(prefix.length()), value);
          }
        });
    return part;
  }
}
