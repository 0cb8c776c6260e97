package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** Works on a cutter's spools side by side, and finishes them in their order on one thread. */
final class Pipeline<T> implements AutoCloseable {
  interface Start<T> {
    T run(Spool spool, Cancellation stop) throws SQLException;
  }

  interface Finish<T> {
    void run(Spool spool, T started) throws SQLException;
  }

  private record Flight<T>(Spool spool, CompletableFuture<T> work) {}

  private final Cutter cutter;
  private final Cancellation cancellation;
  private final Consumer<T> release;
  private final Cancellation stop = new Cancellation();
  private final Cancellation.Registration listening;
  private final Deque<Flight<T>> flights = new ArrayDeque<>();

  Pipeline(Cutter cutter, Cancellation cancellation, Consumer<T> release) {
    this.cutter = cutter;
    this.cancellation = cancellation;
    this.release = release;
    this.listening = cancellation.onCancel(stop::cancel);
  }

  /** Runs to the input's end. What came before a fault in the input is finished first. */
  void run(IntSupplier mostInFlight, Start<T> start, Finish<T> finish) throws SQLException {
    while (!cutter.isExhausted()) {
      cancellation.check();
      if (!flights.isEmpty()
          && (flights.size() >= mostInFlight.getAsInt() || flights.element().work().isDone())) {
        finishFirst(finish);
        continue;
      }
      Spool spool = cutter.poll(cancellation);
      if (spool != null) {
        flights.add(new Flight<>(spool, Background.start(() -> start.run(spool, stop))));
      }
    }
    while (!flights.isEmpty()) {
      finishFirst(finish);
    }
    cutter.requireWhole();
  }

  private void finishFirst(Finish<T> finish) throws SQLException {
    Flight<T> first = flights.element();
    finish.run(first.spool(), Background.await(first.work(), cancellation));
    discard(flights.remove());
  }

  private void discard(Flight<T> flight) {
    flight.work().thenAccept(release).handle((done, failure) -> true).join();
    flight.spool().close();
  }

  @Override
  public void close() {
    listening.close();
    stop.cancel();
    flights.forEach(this::discard);
  }
}
