package io.crypten4j.data.internal.overlap;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** A released group. Without a column of amounts, its sum is zero. */
public record GroupTotal(String name, long count, BigDecimal sum) {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?");

  /** By name, and by value if all names are numbers. */
  static List<GroupTotal> sorted(List<GroupTotal> groups) {
    Comparator<GroupTotal> order =
        groups.stream().allMatch(group -> NUMBER.matcher(group.name).matches())
            ? Comparator.comparing(group -> new BigDecimal(group.name))
            : Comparator.comparing(GroupTotal::name);
    return groups.stream().sorted(order.thenComparing(GroupTotal::name)).toList();
  }

  /** Leaves out the values, which are for the recipient alone. */
  @Override
  public String toString() {
    return "GroupTotal";
  }
}
