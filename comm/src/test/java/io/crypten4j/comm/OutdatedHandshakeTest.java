package io.crypten4j.comm;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.PinnedTls;
import io.crypten4j.crypto.spi.SelfSigner;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The handshake itself refuses a listed certificate that is out of date, on either side. */
class OutdatedHandshakeTest {
  private record Dated(String name, X509Certificate certificate, PrivateKey privateKey)
      implements Credential {}

  private static Credential holding(int fromDay, int untilDay) throws GeneralSecurityException {
    Credential key = Credential.of(MemberKey.generate("lab"));
    KeyPair keys = new KeyPair(key.certificate().getPublicKey(), key.privateKey());
    Instant start = Instant.now().plus(Duration.ofDays(fromDay));
    Instant end = Instant.now().plus(Duration.ofDays(untilDay));
    return new Dated("lab", SelfSigner.sign("lab", keys, start, end), key.privateKey());
  }

  @ParameterizedTest
  @CsvSource({"-9, -1, lab expired on", "1, 9, lab is not valid before"})
  void isRefusedAsClientAndAsServer(int fromDay, int untilDay, String reason)
      throws GeneralSecurityException {
    Credential good = holding(-1, 99);
    Credential outdated = holding(fromDay, untilDay);
    for (SslProvider engine : List.of(SslProvider.JDK, SslContext.defaultServerProvider())) {
      assertThat(shakeHands(good, good, engine)).isEmpty();
      assertThat(shakeHands(outdated, good, engine)).anyMatch(text -> text.contains(reason));
      assertThat(shakeHands(good, outdated, engine)).anyMatch(text -> text.contains(reason));
    }
  }

  /** The messages of both sides' failures, and of their causes. */
  private static List<String> shakeHands(Credential client, Credential server, SslProvider engine) {
    UnaryOperator<SslContextBuilder> choice = builder -> builder.sslProvider(engine);
    List<SslHandler> sides =
        Stream.of(
                new PinnedTls(client, any -> true, "the list").client(choice),
                new PinnedTls(server, any -> true, "the list").server(choice))
            .map(context -> context.newHandler(ByteBufAllocator.DEFAULT))
            .toList();
    List<EmbeddedChannel> channels = sides.stream().map(EmbeddedChannel::new).toList();
    for (int flight = 0; flight < 6; flight++) {
      EmbeddedChannel to = channels.get(1 - flight % 2);
      for (Object bytes; (bytes = channels.get(flight % 2).readOutbound()) != null; ) {
        to.pipeline().fireChannelRead(bytes).fireChannelReadComplete();
      }
    }
    assertThat(sides).allMatch(side -> side.handshakeFuture().isDone());
    channels.forEach(EmbeddedChannel::releaseOutbound);
    return sides.stream()
        .map(side -> side.handshakeFuture().cause())
        .flatMap(error -> Stream.iterate(error, Objects::nonNull, Throwable::getCause))
        .map(Throwable::toString)
        .toList();
  }
}
