package io.crypten4j.test.leaks;

import io.crypten4j.core.Session;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.random.Prg;
import io.crypten4j.core.internal.value.Context;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.crypto.spec.SecretKeySpec;

/** Reads a session's keys and plants faults, by reflection, so that the product needs no hooks. */
final class Internals {
  private Internals() {}

  /** Every generator that the session can reach, once its work has finished. */
  static List<Prg> generators(Session mpc) {
    mpc.sync();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    visit(mpc, seen);
    return seen.stream().filter(Prg.class::isInstance).map(Prg.class::cast).toList();
  }

  private static void visit(Object object, Set<Object> seen) {
    if (object == null || !seen.add(object)) {
      return;
    }
    if (object instanceof Object[] array) {
      Arrays.stream(array).forEach(element -> visit(element, seen));
    } else if (object instanceof List<?> list) {
      visit(list.toArray(), seen);
    }
    for (Class<?> type = object.getClass();
        type.getName().startsWith("io.crypten4j.core.internal.");
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          visit(get(object, type, field.getName()), seen);
        }
      }
    }
  }

  static BigInteger key(Prg prg) {
    return new BigInteger(1, ((SecretKeySpec) get(prg, Prg.class, "key")).getEncoded());
  }

  static Set<BigInteger> keys(Session mpc) {
    return generators(mpc).stream().map(Internals::key).collect(Collectors.toSet());
  }

  /** Gives the generator another key, which is the same wherever the old one was. */
  static void changeKey(Prg prg) {
    byte[] key = ((SecretKeySpec) get(prg, Prg.class, "key")).getEncoded();
    key[0] ^= 1;
    set(prg, "key", new SecretKeySpec(key, "AES"));
    set(prg, "currentPosition", -1L);
  }

  /** From now on, only this many low bytes of each of the generator's words are random. */
  static void narrow(Prg prg, int bytes) {
    set(prg, "cipher", NarrowCipher.keeping(bytes));
    set(prg, "currentPosition", -1L);
  }

  /** Returns an action that takes the session back to the streams that it would use next. */
  static Runnable rewinder(Session mpc) {
    Schedule schedule = Context.of(mpc).machine().schedule();
    Object next = get(schedule, Schedule.class, "nextId");
    return () -> set(schedule, "nextId", next);
  }

  private static Object get(Object object, Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(object);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + name, e);
    }
  }

  private static void set(Object object, String name, Object value) {
    try {
      Field field = object.getClass().getDeclaredField(name);
      field.setAccessible(true);
      field.set(object, value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot write " + name, e);
    }
  }
}
