package io.crypten4j.gpu.internal;

/** A buffer on the device that serves one product after another, and grows as they do. */
final class Scratch {
  private final CommandQueue queue;
  private long buffer;
  private long capacity;

  Scratch(CommandQueue queue) {
    this.queue = queue;
  }

  long holding(long bytes) {
    if (bytes > capacity) {
      release();
      buffer = queue.allocate(bytes);
      capacity = bytes;
    }
    return buffer;
  }

  void release() {
    if (capacity > 0) {
      capacity = 0;
      queue.release(buffer);
    }
  }
}
