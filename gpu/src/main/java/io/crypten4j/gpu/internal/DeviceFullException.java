package io.crypten4j.gpu.internal;

/** The device has no memory for an operation, which has left its result untouched. */
final class DeviceFullException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  DeviceFullException(String message) {
    super(message);
  }
}
