package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Cluster files, members' cards, keys, rosters, clients' cards and audit keys. An edit changes one
 * value.
 */
final class SettingsTarget extends SampleTarget {
  private static final Pattern VALUE =
      Pattern.compile("(?m)(?<== )\\S+$|(?<=\\[).*(?=])|(?<=:)\\d+$");
  private static final int SHORTEST_ENCODED = 64;
  private static final List<Function<Path, ?>> READERS =
      List.of(Cluster::read, MemberKey::read, Roster::read, ClientCard::read, AuditKey::read);

  private final Path file;

  SettingsTarget(Path folder) throws IOException {
    super(Inputs.matching("formats", "{0.1.0,0.2.0/cluster,0.2.0/audit}/**.{conf,card,key}"));
    file = folder.resolve("settings.conf");
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) {
    String text = new String(bytes, UTF_8);
    List<MatchResult> values = VALUE.matcher(text).results().toList();
    MatchResult old = Edits.any(values, random);
    String value = random.nextBoolean() ? Edits.any(values, random).group() : Edits.oddText(random);
    if (old.group().matches("[A-Za-z0-9+/=]{" + SHORTEST_ENCODED + ",}") && random.nextInt(4) > 0) {
      byte[] der = Base64.getDecoder().decode(old.group());
      der[random.nextInt(der.length)] = (byte) random.nextInt();
      value = Base64.getEncoder().encodeToString(der);
    }
    return (text.substring(0, old.start()) + value + text.substring(old.end())).getBytes(UTF_8);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    Inputs.write(file, bytes);
    long kinds =
        READERS.stream()
            .flatMap(reader -> Checks.parsed(file.toString(), () -> reader.apply(file)).stream())
            .count();
    Checks.require(kinds <= 1, "a file is of one kind");
    return kinds == 1;
  }
}
