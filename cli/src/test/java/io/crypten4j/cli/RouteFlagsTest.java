package io.crypten4j.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteFlagsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "init member x --outbound-only --address h:1 --out @|give either --address",
        "init cluster @/bank.card @/shop.card --out @/both|bank and shop are both outbound only",
        "dealer --cluster @/cluster.conf --listen nowhere|expected HOST:PORT",
        "dealer --cluster @/cluster.conf --proxy ftp://ann:sesame|the proxy's URL is malformed",
        "train --data a=@/a.csv --data b=@/b.csv --id id --label y --out @/r --listen 7000|give both --cluster",
      })
  void aBadRouteIsBadInput(String line, String cause) throws IOException {
    Shell shell = new Shell(folder);
    shell.writeTables();
    shell.succeed("init local a b --out @");
    shell.succeed("init member bank --outbound-only --out @");
    shell.succeed("init member shop --address none --out @");
    shell.assertRefused(line, cause);
  }
}
