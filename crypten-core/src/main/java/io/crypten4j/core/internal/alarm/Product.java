package io.crypten4j.core.internal.alarm;

import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Multiplication;

/**
 * A product to be tested.
 *
 * @param exact as the ring gave it
 * @param result that, plus any smaller terms, after rounding
 */
public record Product(
    Multiplication multiplication, Fixed left, Fixed right, Fixed exact, Fixed result) {}
