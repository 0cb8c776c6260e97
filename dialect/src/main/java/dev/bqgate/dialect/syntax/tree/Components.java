package dev.bqgate.dialect.syntax.tree;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks and copies nodes through their record components, so that no node has to list them. */
final class Components {
  private static final ClassValue<Components> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Components computeValue(Class<?> type) {
          return new Components(type);
        }
      };

  private final RecordComponent[] components;
  private final Constructor<?> constructor;

  private Components(Class<?> type) {
    components = type.getRecordComponents();
    try {
      constructor =
          type.getConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw notARecord(type, e);
    }
  }

  static List<Node> children(Node node) {
    List<Node> children = new ArrayList<>();
    for (Object value : BY_CLASS.get(node.getClass()).values(node)) {
      collect(value, children);
    }
    return children;
  }

  static Node map(Node node, UnaryOperator<Object> replacement) {
    Components type = BY_CLASS.get(node.getClass());
    Object[] values = type.values(node);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        values[i] = replace(values[i], replacement);
      }
    }
    try {
      return (Node) type.constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw notARecord(node.getClass(), e);
    }
  }

  private Object[] values(Node node) {
    Object[] values = new Object[components.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = components[i].getAccessor().invoke(node);
      }
    } catch (ReflectiveOperationException e) {
      throw notARecord(node.getClass(), e);
    }
    return values;
  }

  private static void collect(@Nullable Object value, List<Node> children) {
    if (value instanceof Node child) {
      children.add(child);
    } else if (value instanceof List<?> list) {
      list.forEach(element -> collect(element, children));
    }
  }

  private static Object replace(Object value, UnaryOperator<Object> replacement) {
    if (!(value instanceof List<?> list)) {
      return replacement.apply(value);
    }
    List<Object> replaced = new ArrayList<>(list.size());
    for (Object element : list) {
      replaced.add(replace(element, replacement));
    }
    return List.copyOf(replaced);
  }

  private static IllegalStateException notARecord(Class<?> type, Exception cause) {
    return new IllegalStateException("A node must be a public record: " + type, cause);
  }
}
