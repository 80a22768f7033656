package io.crypten4j.core.internal.engine;

import io.crypten4j.core.internal.wire.Plan;
import java.util.ArrayDeque;
import java.util.List;

/** Steps that were planned together, by round, and the operations that they carry out. */
record Window(Plan plan, List<ArrayDeque<Step>> rounds) {}
