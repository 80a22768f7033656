package io.crypten4j.spark;

/** Threads that wait on a connection or on Spark, and must not keep a JVM alive. */
final class Threads {
  private Threads() {}

  static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, "crypten-spark-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
