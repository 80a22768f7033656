package io.crypten4j.comm.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.NetworkOptions;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "http://web_proxy.example:3128/|http://web_proxy.example:3128|''|''",
        "proxy.example:3128|http://proxy.example:3128|''|''",
        "' SOCKS5H://[::1]:1080 '|socks5://[::1]:1080|''|''",
        "socks4a://ann@p:1|socks4://p:1|ann|''",
        "http://ann:a@b:c/d#e+f%g@p:1|http://p:1|ann|a@b:c/d#e+f%g",
        "http://CORP%5Cann:p%40ss%C3%A4@p:1|http://p:1|CORP\\ann|p@ssä",
      })
  void readsWhatPeopleType(String url, String shown, String user, String password) {
    ProxyUrl proxy = ProxyUrl.parse(url);
    assertThat(proxy).hasToString(shown);
    assertThat(List.of(proxy.user(), proxy.password())).containsExactly(user, password);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "http://ann:sesame|malformed",
        "http://ann:sesame@proxy|malformed",
        "http://ann:sesame@proxy:70000|malformed",
        "http://proxy:1/sesame|malformed",
        "https://ann:sesame@proxy:1|must start with http://",
        "http://:sesame@proxy:1|no user",
        "socks4://ann:sesame@proxy:1|takes no password",
        "socks5://ann:sesameä@proxy:1|ASCII",
      })
  void errorsNameTheCauseAndNotThePassword(String url, String cause) {
    assertThatThrownBy(() -> NetworkOptions.defaults().withProxy(url))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("sesame")
        .hasNoCause();
  }
}
