package dev.bqgate.dialect.syntax.tree;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a node's children among its record components, so that no node has to list them. */
final class Children {
  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .map(RecordComponent::getAccessor)
              .toList();
        }
      };

  private Children() {}

  static List<Node> of(Node node) {
    List<Node> children = new ArrayList<>();
    for (Method accessor : ACCESSORS.get(node.getClass())) {
      try {
        collect(accessor.invoke(node), children);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Nodes must be public records: " + node.getClass(), e);
      }
    }
    return children;
  }

  private static void collect(@Nullable Object component, List<Node> children) {
    if (component instanceof Node child) {
      children.add(child);
    } else if (component instanceof List<?> list) {
      list.forEach(element -> collect(element, children));
    }
  }
}
