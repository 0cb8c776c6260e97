package dev.bqgate.gateway.server.status;

import dev.bqgate.gateway.state.RunRecord;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A bar for each run, the oldest on the left, coloured by its status. */
record RunChart(String title, ToLongFunction<RunRecord> measure, LongFunction<String> label) {
  private static final int WIDTH = 600;
  private static final int HEIGHT = 100;
  private static final int WIDEST_STEP = 40;

  Html draw(List<RunRecord> newestFirst) {
    long most = newestFirst.stream().mapToLong(measure).max().orElse(0);
    int count = newestFirst.size();
    double step = Math.min(WIDEST_STEP, (double) WIDTH / count);
    Html bars =
        Html.join(
            IntStream.range(0, count)
                .mapToObj(i -> bar(newestFirst.get(count - 1 - i), i * step, step, most)));
    return Html.of(
        """
        <figure><figcaption>%s <span>up to %s</span></figcaption>
        <svg viewBox="0 0 %s %s" role="img" aria-label="%s">%s</svg></figure>""",
        title, label.apply(most), WIDTH, HEIGHT, title, bars);
  }

  private Html bar(RunRecord run, double x, double step, long most) {
    long value = measure.applyAsLong(run);
    // A run that moved nothing still gets a sliver, which shows its status.
    double height = Math.max(2, (double) value * HEIGHT / Math.max(1, most));
    return Html.of(
        """
        <rect class="%s" x="%s" y="%s" width="%s" height="%s"><title>%s: %s</title></rect>""",
        run.status().label(),
        Math.round(x),
        Math.round(HEIGHT - height),
        Math.round(step * 0.8),
        Math.round(height),
        run.id(),
        label.apply(value));
  }
}
