package io.crypten4j.gpu.internal;

import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;

import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.ring.DeviceProvider;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Platform;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists this machine's OpenCL devices, GPUs first. */
public final class OpenClDevices implements DeviceProvider {
  private static final String FAMILY = "opencl";
  private static final String ADVICE =
      "install the card's driver and the OpenCL loader, and start Java with -XX:HeapBaseMinAddress=32g, since a large heap may cover addresses that the driver needs";
  private static @Nullable List<Device> found;

  /** A device, which is opened on first use and stays open. */
  private static final class Entry implements Device {
    private final String name;
    private final Hardware hardware;
    private @Nullable RingKernel kernel;

    Entry(String name, Hardware hardware) {
      this.name = name;
      this.hardware = hardware;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return hardware.name();
    }

    @Override
    public synchronized RingKernel kernel() {
      if (kernel == null) {
        kernel = open(hardware, CommandQueue::new);
      }
      return kernel;
    }
  }

  /** The CPU's kernel stands in for a device that is too full to be opened. */
  static RingKernel open(Hardware hardware, Function<Hardware, CommandQueue> newQueue) {
    Logger log = LoggerFactory.getLogger(OpenClDevices.class);
    OpenClKernel device;
    try {
      device = Signals.preserved(() -> OpenClKernel.open(hardware, newQueue.apply(hardware)));
    } catch (DeviceFullException e) {
      log.warn("All products run on the CPU: {}", e.getMessage());
      return RingKernels.best();
    }
    if (hardware.gpu()) {
      log.info("Large products run on {}", hardware.name());
    } else {
      log.warn(
          "Large products run on {}, which is no GPU. If there is one, {}",
          hardware.name(),
          ADVICE);
    }
    return new RoutedKernel(device, RingKernels.best());
  }

  @Override
  public String family() {
    return FAMILY;
  }

  @Override
  public List<Device> devices() {
    return all();
  }

  @Override
  public String remedy() {
    return "OpenCL finds no device: " + ADVICE;
  }

  private static synchronized List<Device> all() {
    if (found == null) {
      List<Hardware> hardware = hardware();
      found =
          IntStream.range(0, hardware.size())
              .<Device>mapToObj(i -> new Entry(FAMILY + ":" + i, hardware.get(i)))
              .toList();
    }
    return found;
  }

  static List<Hardware> hardware() {
    // The name without a version comes only with the loader's development package.
    if (Platform.get() == Platform.LINUX && Configuration.OPENCL_LIBRARY_NAME.get() == null) {
      Configuration.OPENCL_LIBRARY_NAME.set("libOpenCL.so.1");
    }
    try {
      return Signals.preserved(OpenClDevices::query);
    } catch (LinkageError e) {
      LoggerFactory.getLogger(OpenClDevices.class).debug("OpenCL cannot be loaded", e);
      return List.of();
    }
  }

  private static List<Hardware> query() {
    List<Hardware> all = new ArrayList<>();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.callocInt(1);
      PointerBuffer platforms = stack.mallocPointer(16);
      PointerBuffer devices = stack.mallocPointer(64);
      int platformCount = clGetPlatformIDs(platforms, count) == CL_SUCCESS ? count.get(0) : 0;
      for (int p = 0; p < Math.min(platformCount, platforms.capacity()); p++) {
        if (clGetDeviceIDs(platforms.get(p), CL_DEVICE_TYPE_ALL, devices, count) == CL_SUCCESS) {
          for (int d = 0; d < Math.min(count.get(0), devices.capacity()); d++) {
            all.add(Hardware.describe(platforms.get(p), devices.get(d)));
          }
        }
      }
    }
    all.sort(Comparator.comparing(device -> !device.gpu()));
    return all;
  }
}
