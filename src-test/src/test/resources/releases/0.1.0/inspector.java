import io.crypten4j.inspector.*;

class Fixture {
  void waitsForAPerson() {
    // block 1
  }
}
