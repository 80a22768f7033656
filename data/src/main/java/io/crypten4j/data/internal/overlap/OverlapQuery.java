package io.crypten4j.data.internal.overlap;

import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What is asked of the matched rows: the column that groups them, and the one to add up. */
public record OverlapQuery(IdColumns id, Optional<String> groupBy, Optional<String> column) {
  /** What the parties must agree on, by name. */
  Map<String, String> shared() {
    Map<String, String> shared = new TreeMap<>(id.shared());
    shared.put("group-by", groupBy.map(Text::columnKey).orElse("not given"));
    shared.put("column", column.map(Text::columnKey).orElse("not given"));
    return shared;
  }
}
