package io.crypten4j.comm;

import java.util.ArrayList;
import java.util.List;

/** The sending and receiving halves from which the collectives are made. */
final class Collectives {
  private Collectives() {}

  static void sendToAll(Communicator self, long[] words) {
    for (String member : self.members()) {
      if (!member.equals(self.name())) {
        self.send(member, words);
      }
    }
  }

  static long[] deal(Communicator self, List<long[]> parts, int length) {
    List<String> members = self.members();
    if (parts.size() != members.size() || parts.stream().anyMatch(p -> p.length != length)) {
      throw new IllegalArgumentException(
          "scatter needs one part of " + length + " words for each of " + members);
    }
    int own = members.indexOf(self.name());
    for (int i = 0; i < members.size(); i++) {
      if (i != own) {
        self.send(members.get(i), parts.get(i));
      }
    }
    return parts.get(own).clone();
  }

  static List<long[]> collect(Communicator self, long[] own) {
    List<long[]> all = new ArrayList<>();
    for (String member : self.members()) {
      all.add(member.equals(self.name()) ? own.clone() : self.receive(member, own.length));
    }
    return List.copyOf(all);
  }

  static long[] combine(Communicator self, long[] own, Reduction reduction) {
    long[] total = own.clone();
    long[] theirs = new long[own.length];
    for (String member : self.members()) {
      if (!member.equals(self.name())) {
        self.link(member).receive(theirs, 0, theirs.length);
        reduction.accumulate(total, theirs);
      }
    }
    return total;
  }
}
