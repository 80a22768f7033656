// Open, since Gson reads its classes by reflection.
open module io.crypten4j.inspector {
  requires transitive io.crypten4j.nn;
  requires static org.jspecify;
  requires com.google.gson;
  requires jdk.httpserver;

  exports io.crypten4j.inspector;
}
