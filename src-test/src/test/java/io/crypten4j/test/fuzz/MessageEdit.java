package io.crypten4j.test.fuzz;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** One change to one field of a protobuf message, at any depth. */
public final class MessageEdit {
  private final SplittableRandom random;

  /** The values in the whole message, by the name of their type. */
  private final Map<String, List<Object>> present = new HashMap<>();

  /** Counts the places up, and then down to the chosen one. */
  private int places;

  private MessageEdit(SplittableRandom random) {
    this.random = random;
  }

  public static byte[] of(Parser<? extends Message> parser, byte[] bytes, SplittableRandom random)
      throws InvalidProtocolBufferException {
    // Unlike a generated message, it can be given any number for an enum.
    Message message =
        DynamicMessage.parseFrom(parser.parseFrom(bytes).getDescriptorForType(), bytes);
    MessageEdit edit = new MessageEdit(random);
    edit.gather(message);
    edit.places = random.nextInt(edit.places);
    return edit.visit(message).toByteArray();
  }

  /** Each field that is set is a place, and so is each message, for any of its fields. */
  private void gather(Message message) {
    places++;
    for (FieldDescriptor field : message.getAllFields().keySet()) {
      places++;
      for (Object value : values(message, field)) {
        present.computeIfAbsent(typeOf(field), type -> new ArrayList<>()).add(value);
        if (value instanceof Message inner) {
          gather(inner);
        }
      }
    }
  }

  private Message visit(Message message) {
    List<FieldDescriptor> all = message.getDescriptorForType().getFields();
    if (places-- == 0 && !all.isEmpty()) {
      return changed(message, Edits.any(all, random));
    }
    for (FieldDescriptor field : message.getAllFields().keySet()) {
      if (places-- == 0) {
        return changed(message, field);
      }
      List<Object> values = values(message, field);
      for (int i = 0; i < values.size() && values.get(i) instanceof Message inner; i++) {
        values.set(i, visit(inner));
        if (places < 0) {
          return with(message, field, values);
        }
      }
    }
    return message;
  }

  private Message changed(Message message, FieldDescriptor field) {
    List<Object> values = values(message, field);
    int at = random.nextInt(Math.max(1, values.size()));
    switch (values.isEmpty() ? 0 : random.nextInt(6)) {
      case 0 -> values.add(at, another(message, field));
      case 1 -> values.remove(at);
      case 2 -> values.subList(at, values.size()).clear();
      default ->
          values.set(
              at,
              values.get(at) instanceof ByteString old && random.nextBoolean()
                  ? altered(old)
                  : another(message, field));
    }
    return with(message, field, values);
  }

  private ByteString altered(ByteString old) {
    int at = random.nextInt(old.size() + 1);
    byte[] noise = new byte[random.nextInt(Long.BYTES + 1)];
    random.nextBytes(noise);
    ByteString rest =
        random.nextBoolean()
            ? ByteString.EMPTY
            : old.substring(Math.min(old.size(), at + noise.length));
    return old.substring(0, at).concat(ByteString.copyFrom(noise)).concat(rest);
  }

  private Object another(Message message, FieldDescriptor field) {
    List<Object> others = present.get(typeOf(field));
    if (others != null && random.nextBoolean()) {
      return Edits.any(others, random);
    }
    return switch (field.getJavaType()) {
      case INT -> Edits.any(Edits.INTEGERS, random).intValue();
      case LONG -> Edits.any(Edits.INTEGERS, random);
      case FLOAT -> Edits.any(Edits.REALS, random).floatValue();
      case DOUBLE -> Edits.any(Edits.REALS, random);
      case BOOLEAN -> random.nextBoolean();
      case STRING -> Edits.oddText(random);
      case BYTE_STRING -> ByteString.copyFromUtf8(Edits.oddText(random));
      case ENUM ->
          field
              .getEnumType()
              .findValueByNumberCreatingIfUnknown(
                  random.nextInt(field.getEnumType().getValues().size() + 1));
      case MESSAGE -> message.toBuilder().newBuilderForField(field).build();
    };
  }

  private static String typeOf(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> field.getMessageType().getFullName();
      case ENUM -> field.getEnumType().getFullName();
      default -> field.getJavaType().name();
    };
  }

  private static List<Object> values(Message message, FieldDescriptor field) {
    Object value = message.getField(field);
    return new ArrayList<>(
        value instanceof List<?> list
            ? list
            : message.hasField(field) ? List.of(value) : List.of());
  }

  private static Message with(Message message, FieldDescriptor field, List<Object> values) {
    Message.Builder changed = message.toBuilder().clearField(field);
    if (!values.isEmpty()) {
      changed.setField(field, field.isRepeated() ? values : values.get(0));
    }
    return changed.build();
  }
}
