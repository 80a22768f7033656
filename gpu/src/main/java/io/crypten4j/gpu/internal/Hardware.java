package io.crypten4j.gpu.internal;

import static org.lwjgl.opencl.CL10.CL_DEVICE_GLOBAL_MEM_SIZE;
import static org.lwjgl.opencl.CL10.CL_DEVICE_MAX_COMPUTE_UNITS;
import static org.lwjgl.opencl.CL10.CL_DEVICE_MAX_MEM_ALLOC_SIZE;
import static org.lwjgl.opencl.CL10.CL_DEVICE_MAX_WORK_GROUP_SIZE;
import static org.lwjgl.opencl.CL10.CL_DEVICE_NAME;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_GPU;
import static org.lwjgl.opencl.CL10.CL_MEM_OBJECT_ALLOCATION_FAILURE;
import static org.lwjgl.opencl.CL10.CL_OUT_OF_RESOURCES;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;
import static org.lwjgl.opencl.CL10.clGetDeviceInfo;

import java.nio.ByteBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** An OpenCL device, and what it says of itself. */
record Hardware(
    long platform,
    long id,
    String name,
    boolean gpu,
    int computeUnits,
    long largestGroup,
    long memoryBytes,
    long largestBufferBytes) {
  static Hardware describe(long platform, long id) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      ByteBuffer name = stack.calloc(1024);
      clGetDeviceInfo(id, CL_DEVICE_NAME, name, null);
      return new Hardware(
          platform,
          id,
          MemoryUtil.memUTF8(MemoryUtil.memAddress(name)).strip(),
          (number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
          (int) number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
          number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
          number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    }
  }

  /** A narrower answer fills the low bytes. */
  private static long number(long device, int property) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      ByteBuffer value = stack.calloc(Long.BYTES);
      clGetDeviceInfo(device, property, value, null);
      return value.getLong(0);
    }
  }

  /** Throws unless an OpenCL call has succeeded. */
  void check(int status, String doing) {
    if (status == CL_SUCCESS) {
      return;
    }
    String failure =
        "the device %s failed to %s, with OpenCL error %d".formatted(name, doing, status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES) {
      throw new DeviceFullException(failure + "; it may be out of memory");
    }
    throw new IllegalStateException(failure);
  }
}
