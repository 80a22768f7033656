package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlapCommandTest {
  private static final String LINE =
      "overlap --data a=@/a.csv --data b=@/b.csv --id id --group-by region --out @/out";
  private static final String GROUPS = "group,count,sum,mean\nnorth,12,15,1.25\nsouth,12,15,1.25\n";

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    StringBuilder regions = new StringBuilder("id,region\n");
    StringBuilder amounts = new StringBuilder("id,amount\n");
    for (int row = 0; row < 30; row++) {
      regions.append(row + (row % 2 == 0 ? ",south\n" : ",north\n"));
      amounts.append(row + 6 + ",1.25\n");
    }
    Files.writeString(folder.resolve("a.csv"), regions);
    Files.writeString(folder.resolve("b.csv"), amounts);
  }

  @Test
  void writesTheGroupsAndKeepsAnEarlierRuns() {
    Shell shell = new Shell(folder);
    shell.succeed(LINE + " --protocol simulate --reveal-to b --column amount");
    shell.succeed(LINE + " --protocol simulate --reveal-to b");
    assertThat(folder.resolve("out/earlier-1/groups.csv")).hasContent(GROUPS);
    assertThat(folder.resolve("out/groups.csv")).content().contains("north,12,,\n");
  }

  @Test
  void refusesAnUnknownRecipientOrColumn() {
    Shell shell = new Shell(folder);
    shell.assertRefused(LINE, "needs --reveal-to");
    shell.assertRefused(LINE + " --reveal-to c", "the parties are a, b");
    shell.assertRefused(
        LINE + " --protocol simulate --reveal-to a --column price",
        "no owner's table has that column");
  }

  @Test
  @Tag("long")
  void runsAsProcesses() {
    new Shell(folder).succeed(LINE + " --reveal-to b --column amount");
    assertThat(folder.resolve("out/groups.csv")).hasContent(GROUPS);
  }
}
