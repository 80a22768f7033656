package io.crypten4j.core.internal.engine;

import org.jspecify.annotations.Nullable;

/** One piece of a party's work, which waits for no message that its own round sends. */
record Step(@Nullable Request request, Runnable work) {}
