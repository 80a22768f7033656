/** The ring's products in OpenCL. Users choose them with {@code Settings.withDevice}. */
@NullMarked
package io.crypten4j.gpu.internal;

import org.jspecify.annotations.NullMarked;
