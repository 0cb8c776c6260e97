package dev.bqgate.sandbox.format;

import dev.bqgate.sandbox.engine.store.RowCursor;
import dev.bqgate.sandbox.engine.store.Rows;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A range of stored rows. Each row is a view, good until the next is taken. */
public final class RowIterator implements Iterator<List<?>>, AutoCloseable {
  private final RowCursor cursor;
  private final List<?> view;
  private long remaining;

  public RowIterator(Rows rows, long from, long to) {
    long end = Math.min(to, rows.count());
    long start = Math.min(from, end);
    int width = rows.fields().size();
    remaining = end - start;
    cursor = rows.cursor(start, end);
    view =
        new AbstractList<@Nullable Object>() {
          @Override
          public @Nullable Object get(int column) {
            return cursor.get(column);
          }

          @Override
          public int size() {
            return width;
          }
        };
  }

  @Override
  public boolean hasNext() {
    return remaining > 0;
  }

  @Override
  public List<?> next() {
    if (remaining-- <= 0 || !cursor.next()) {
      throw new NoSuchElementException();
    }
    return view;
  }

  @Override
  public void close() {
    cursor.close();
  }
}
