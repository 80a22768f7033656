package io.crypten4j.gpu.internal;

import static org.lwjgl.system.MemoryUtil.memAddress;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Platform;
import org.lwjgl.system.linux.DynamicLinkLoader;

/**
 * Keeps a driver from taking the JVM's signals. PoCL's handler skips a division by zero, so that
 * Java code gets a wrong quotient in place of its exception, and LLVM's take the faults on which
 * null checks and safepoints rest.
 */
final class Signals {
  private static final int LAST_SIGNAL = 31;

  /** More than any platform's {@code struct sigaction}. */
  private static final int ACTION_BYTES = 256;

  private Signals() {}

  /** Runs a call that may load or compile, and then puts every handler back. */
  static synchronized <T> T preserved(Supplier<T> call) {
    if (Platform.get() != Platform.LINUX) {
      return call.get();
    }
    long process = DynamicLinkLoader.dlopen((ByteBuffer) null, DynamicLinkLoader.RTLD_LAZY);
    long sigaction = DynamicLinkLoader.dlsym(process, "sigaction");
    try (MemoryStack stack = MemoryStack.stackPush()) {
      // Other threads may divide during the call, so this handler must never be installed at all.
      JNI.invokePPI(
          memAddress(stack.ASCII("POCL_SIGFPE_HANDLER")),
          memAddress(stack.ASCII("0")),
          1,
          DynamicLinkLoader.dlsym(process, "setenv"));
      long[] saved = new long[LAST_SIGNAL + 1];
      for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        saved[signal] = stack.ncalloc(Long.BYTES, 1, ACTION_BYTES);
        JNI.invokePPI(signal, 0L, saved[signal], sigaction);
      }
      try {
        return call.get();
      } finally {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
          JNI.invokePPI(signal, saved[signal], 0L, sigaction);
        }
      }
    }
  }
}
