package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.layout.Layout;

/** A reshaped, permuted or broadcast view of a whole vector. All its views share one opening. */
public record Operand(Shared base, Layout layout) {}
