package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Member;
import io.crypten4j.core.Dealer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Members that open no port, listen elsewhere than their cards say, or call through a proxy. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReachingMembersTest {
  private final Site site = new Site();

  @ParameterizedTest
  @ValueSource(strings = {"bank", "shop", "dealer"})
  void anyOneMemberMayOpenNoPort(String name) {
    try (Dealer dealer = site.outboundOnly(name).dealer()) {
      for (int job = 0; job < 2; job++) {
        assertThat(site.compute(dealer, 1).get(0).values()).isEqualTo(Site.expected(1));
      }
    }
  }

  @Test
  void twoThatOpenNoneAreRefusedByName() {
    assertThatThrownBy(() -> site.outboundOnly("bank").outboundOnly("shop").dealer())
        .hasMessageStartingWith("bank and shop are both outbound only");
  }

  @Test
  void oneThatOpensNoneCannotListen() {
    site.outboundOnly("bank").set("bank", options -> options.withListenAddress("127.0.0.1:7000"));
    assertThatThrownBy(site.join("bank", "job")::join).hasMessageContaining("nobody would call it");
  }

  @ParameterizedTest
  @CsvSource({"http,ann:open@sesame", "socks5,ann:open%40sesame", "socks4,ann"})
  void aProxyResolvesNamesAndIsAskedUntilThePeerListens(String scheme, String login)
      throws IOException {
    try (Proxy proxy = new Proxy()) {
      site.publish(proxy::to, "shop").outboundOnly("bank");
      site.set("bank", options -> options.withProxy(proxy.url(scheme, login)));
      var bank = site.join("bank", "job");
      proxy.foundNobody.join();
      List<Communicator> pair = List.of(site.join("shop", "job").join(), bank.join());
      Site.exchange(pair, 100_000);
      Site.atEach(pair, Communicator::close);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "http,ann:shut-sesame,wants another user or password",
    "socks5,ann:shut-sesame,wants another user or password",
    "http,ann:open@sesame,forbids it",
    "socks5,ann:open@sesame,forbids it"
  })
  void aProxyThatRefusesFailsTheJobAtOnce(String scheme, String login, String reason)
      throws IOException {
    try (Proxy proxy = new Proxy()) {
      site.publish(card -> Member.at("bank", "other.invalid:1", false, card.certificate()), "bank");
      site.set("shop", options -> options.withProxy(proxy.url(scheme, login)));
      assertThatThrownBy(site.join("shop", "job")::join)
          .cause()
          .hasMessage("shop cannot reach bank at other.invalid:1: the proxy " + reason)
          .hasNoCause();
    }
  }

  @Test
  void aDealerGivesUpAtAWrongPassword() throws IOException {
    try (Proxy proxy = new Proxy()) {
      site.outboundOnly("dealer");
      site.set("dealer", options -> options.withProxy(proxy.url("http", "ann:shut-sesame")));
      try (Dealer dealer = site.dealer()) {
        assertThatThrownBy(dealer::serveAll)
            .hasMessageEndingWith("the proxy wants another user or password");
      }
    }
  }
}
