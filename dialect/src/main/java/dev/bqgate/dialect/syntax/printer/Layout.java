package dev.bqgate.dialect.syntax.printer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** Breaks a {@link Doc} into lines, and puts comments among them. */
final class Layout {
  private static final int WIDTH = 96;

  /** Deeper lines are indented no further, which keeps the output linear in the tree. */
  private static final int MAX_INDENT = 60;

  private static final class Line {
    final int indent;
    final StringBuilder code = new StringBuilder();
    final List<String> commentsAbove = new ArrayList<>();
    final List<String> commentsAfter = new ArrayList<>();

    Line(int indent) {
      this.indent = Math.min(indent, MAX_INDENT);
    }
  }

  private record Pending(Doc doc, int indent, boolean flat) {}

  private final NavigableSet<Integer> commentOffsets = new TreeSet<>();
  private final NavigableMap<Integer, Line> linesBySourceOffset = new TreeMap<>();
  private final List<Line> lines = new ArrayList<>(List.of(new Line(0)));

  private Layout() {}

  static String render(Doc doc, List<Comment> comments) {
    Layout layout = new Layout();
    comments.forEach(comment -> layout.commentOffsets.add(comment.offset()));
    layout.breakLines(doc);
    layout.place(comments);
    return layout.text();
  }

  private void breakLines(Doc root) {
    Deque<Pending> stack = new ArrayDeque<>(List.of(new Pending(root, 0, false)));
    while (!stack.isEmpty()) {
      Pending next = stack.pop();
      Doc doc = next.doc();
      Line line = lines.get(lines.size() - 1);
      if (doc.kind() == Doc.Kind.BREAK && !next.flat()) {
        lines.add(new Line(next.indent()));
      } else if (doc.kind() == Doc.Kind.MARK && !commentOffsets.isEmpty()) {
        linesBySourceOffset.putIfAbsent(doc.first(), line);
      } else {
        line.code.append(doc.text());
      }
      boolean flat = next.flat() || (doc.kind() == Doc.Kind.GROUP && fits(doc, line));
      int indent = next.indent() + (doc.kind() == Doc.Kind.INDENT ? 2 : 0);
      for (int i = doc.parts().size() - 1; i >= 0; i--) {
        stack.push(new Pending(doc.parts().get(i), indent, flat));
      }
    }
  }

  /** Parts with a comment between them get lines of their own, so that it can stay there. */
  private boolean fits(Doc group, Line line) {
    Integer comment = commentOffsets.higher(group.first());
    boolean split = comment != null && comment < group.last() && group.width() > WIDTH / 8;
    return !split && line.indent + line.code.length() + group.width() <= WIDTH;
  }

  private void place(List<Comment> comments) {
    Line end = new Line(0);
    for (Comment comment : comments) {
      Map.Entry<Integer, Line> before = linesBySourceOffset.lowerEntry(comment.offset());
      Map.Entry<Integer, Line> after = linesBySourceOffset.higherEntry(comment.offset());
      if (before == null) {
        lines.get(0).commentsAbove.add(comment.text());
      } else if (comment.trailing() && canTrail(before.getValue(), comment)) {
        before.getValue().commentsAfter.add(comment.text());
      } else {
        (after == null ? end : after.getValue()).commentsAbove.add(comment.text());
      }
    }
    lines.add(end);
  }

  /** After a line comment, the later lines of a block comment would be read as code. */
  private static boolean canTrail(Line line, Comment comment) {
    return line.commentsAfter.isEmpty() || comment.text().lines().count() == 1;
  }

  private String text() {
    StringJoiner out = new StringJoiner("\n");
    for (Line line : lines) {
      String indent = " ".repeat(line.indent);
      line.commentsAbove.forEach(comment -> out.add(indent + comment));
      if (!line.code.isEmpty()) {
        line.commentsAfter.forEach(comment -> line.code.append("  ").append(comment));
        out.add(indent + line.code);
      }
    }
    return out.toString();
  }
}
