package io.crypten4j.gpu.internal;

import static org.lwjgl.opencl.CL10.CL_CONTEXT_PLATFORM;
import static org.lwjgl.opencl.CL10.CL_KERNEL_WORK_GROUP_SIZE;
import static org.lwjgl.opencl.CL10.CL_MAP_READ;
import static org.lwjgl.opencl.CL10.CL_MAP_WRITE;
import static org.lwjgl.opencl.CL10.CL_MEM_ALLOC_HOST_PTR;
import static org.lwjgl.opencl.CL10.CL_MEM_READ_WRITE;
import static org.lwjgl.opencl.CL10.clBuildProgram;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clCreateCommandQueue;
import static org.lwjgl.opencl.CL10.clCreateContext;
import static org.lwjgl.opencl.CL10.clCreateKernel;
import static org.lwjgl.opencl.CL10.clCreateProgramWithSource;
import static org.lwjgl.opencl.CL10.clEnqueueMapBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clGetKernelWorkGroupInfo;
import static org.lwjgl.opencl.CL10.clReleaseKernel;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;
import static org.lwjgl.opencl.CL10.clReleaseProgram;
import static org.lwjgl.opencl.CL12.clEnqueueFillBuffer;

import io.crypten4j.core.spi.words.layout.Addition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** A device's context and queue, and the way for words to get there and back. Not thread-safe. */
class CommandQueue {
  private static final int STAGE_WORDS = 1 << 19;
  private static final int CACHED_WORDS = 1 << 12;

  private final Hardware hardware;
  private final long context;
  private final long queue;

  /** Pinned memory, which a card reads and writes several times as fast as any other. */
  private final ByteBuffer stage;

  private final long[] piece = new long[CACHED_WORDS];

  CommandQueue(Hardware hardware) {
    this.hardware = hardware;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer status = stack.mallocInt(1);
      PointerBuffer properties = stack.pointers(CL_CONTEXT_PLATFORM, hardware.platform(), 0);
      context = clCreateContext(properties, hardware.id(), null, 0, status);
      hardware.check(status.get(0), "open");
      queue = clCreateCommandQueue(context, hardware.id(), 0, status);
      hardware.check(status.get(0), "make a queue");
      long bytes = (long) STAGE_WORDS * Long.BYTES;
      long pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, status);
      hardware.check(status.get(0), "pin memory");
      ByteBuffer mapped =
          clEnqueueMapBuffer(
              queue, pinned, true, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, null, null, status, null);
      hardware.check(status.get(0), "map memory");
      stage = Objects.requireNonNull(mapped).order(ByteOrder.nativeOrder());
    }
  }

  long compile(String source, String options, String function) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer status = stack.mallocInt(1);
      long program = clCreateProgramWithSource(context, source, status);
      hardware.check(status.get(0), "take the program");
      hardware.check(clBuildProgram(program, hardware.id(), options, null, 0), "build the program");
      long kernel = clCreateKernel(program, function, status);
      hardware.check(status.get(0), "make the kernel");
      hardware.check(clReleaseProgram(program), "hand the program to the kernel");
      return kernel;
    }
  }

  /** The most items in a work group of this kernel. Its registers may allow fewer than others. */
  long largestGroup(long kernel) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer items = stack.callocPointer(1);
      hardware.check(
          clGetKernelWorkGroupInfo(kernel, hardware.id(), CL_KERNEL_WORK_GROUP_SIZE, items, null),
          "describe the kernel");
      return items.get(0);
    }
  }

  void discard(long kernel) {
    hardware.check(clReleaseKernel(kernel), "free a kernel");
  }

  long allocate(long bytes) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer status = stack.mallocInt(1);
      long buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, status);
      hardware.check(status.get(0), "allocate " + bytes + " bytes");
      return buffer;
    }
  }

  void release(long buffer) {
    hardware.check(clReleaseMemObject(buffer), "free memory");
  }

  void write(long buffer, long[] words, int from, int count) {
    for (int done = 0; done < count; done += STAGE_WORDS) {
      int now = Math.min(STAGE_WORDS, count - done);
      stage.clear().limit(now * Long.BYTES).asLongBuffer().put(words, from + done, now);
      hardware.check(
          clEnqueueWriteBuffer(queue, buffer, true, (long) done * Long.BYTES, stage, null, null),
          "take an operand");
    }
  }

  void write(long buffer, int[] values) {
    hardware.check(clEnqueueWriteBuffer(queue, buffer, true, 0, values, null, null), "take tables");
  }

  void clear(long buffer, int words) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      ByteBuffer zero = stack.calloc(Integer.BYTES);
      hardware.check(
          clEnqueueFillBuffer(queue, buffer, zero, 0, (long) words * Long.BYTES, null, null),
          "clear memory");
    }
  }

  void run(long kernel, long groups, int itemsInGroup) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer all = stack.pointers(groups * itemsInGroup);
      hardware.check(
          clEnqueueNDRangeKernel(
              queue, kernel, 1, null, all, stack.pointers(itemsInGroup), null, null),
          "start a product");
    }
  }

  /** Fills the stage up to its limit. */
  void read(long buffer, int firstWord) {
    hardware.check(
        clEnqueueReadBuffer(queue, buffer, true, (long) firstWord * Long.BYTES, stage, null, null),
        "finish a product");
  }

  /** Waits for the buffer, and adds its words to those of the array. */
  void addTo(long[] words, int from, int count, long buffer) {
    for (int done = 0; done < count; done += STAGE_WORDS) {
      stage.clear().limit(Math.min(STAGE_WORDS, count - done) * Long.BYTES);
      try {
        read(buffer, done);
      } catch (DeviceFullException e) {
        // Once some words have been added, doing the product again would count them twice.
        throw done == 0 ? e : new IllegalStateException(e.getMessage(), e);
      }
      LongBuffer sums = stage.asLongBuffer();
      while (sums.hasRemaining()) {
        int at = from + done + sums.position();
        int now = Math.min(piece.length, sums.remaining());
        sums.get(piece, 0, now);
        Addition.RING.addRun(piece, 0, words, at, 1, now);
      }
    }
  }
}
