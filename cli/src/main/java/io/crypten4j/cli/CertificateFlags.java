package io.crypten4j.cli;

import io.crypten4j.cli.spi.KeyOption;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.SettingsFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The picocli mixin with which {@code init} makes a key, or renews its certificate. */
final class CertificateFlags {
  /** The flag that a whole local cluster takes too. */
  static final class Lifetime {
    private static final int MAX_DAYS = 36_500;

    @Option(
        names = "--days",
        paramLabel = "N",
        description = "How long a certificate holds (default: 730).")
    long days = MemberKey.DEFAULT_LIFETIME.toDays();

    Duration get() {
      if (days < 1 || days > MAX_DAYS) {
        throw new IllegalArgumentException("--days is " + days + "; expected 1 to " + MAX_DAYS);
      }
      return Duration.ofDays(days);
    }
  }

  @Mixin Lifetime lifetime = new Lifetime();

  @Option(
      names = "--renew",
      description =
          "Certify the NAME.key in DIR anew, and write NAME.DATE.key and NAME.DATE.card beside it.")
  boolean renew;

  MemberKey key(String name, Path folder) {
    if (!renew) {
      return MemberKey.generate(name, lifetime.get());
    }
    Path old = folder.resolve(SettingsFile.validName(name) + ".key");
    return MemberKey.renew(new KeyOption().read(name, old), lifetime.get());
  }

  /** The files' name. The old ones stay in use until all members have the new card. */
  String stem(MemberKey key) {
    Instant end = key.certificate().getNotAfter().toInstant();
    return renew ? key.name() + "." + LocalDate.ofInstant(end, ZoneOffset.UTC) : key.name();
  }

  /** What to do with the new key file. */
  String advice(MemberKey key) {
    return renew
        ? "Give it to nobody, and move it over %s.key once the others list its card."
            .formatted(key.name())
        : "Give it to nobody.";
  }
}
