package io.flowstamp.deploy.internal.api;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes requests side by side, since most of their time is spent waiting for NiFi. */
public final class Meanwhile {
  private static final int AT_ONCE = 8;
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("flowstamp-request-%d").build());

  private Meanwhile() {}

  /** Sets about some work. The result waits for its end, and throws what it threw. */
  public static <T> Supplier<T> start(Supplier<T> work) {
    CompletableFuture<T> result = CompletableFuture.supplyAsync(work, THREADS);
    return () -> {
      try {
        return result.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    };
  }

  /** Works on each of these, a few at a time. After a failure none is begun, and that is thrown. */
  public static <T> void forEach(Collection<T> all, Consumer<T> work) {
    forEach(all, AT_ONCE, work);
  }

  /** The same, with so many at a time. */
  public static <T> void forEach(Collection<T> all, int atOnce, Consumer<T> work) {
    Queue<T> left = new ConcurrentLinkedQueue<>(all);
    Supplier<Optional<RuntimeException>> worker =
        () -> {
          try {
            for (T next = left.poll(); next != null; next = left.poll()) {
              work.accept(next);
            }
            return Optional.empty();
          } catch (RuntimeException e) {
            left.clear();
            return Optional.of(e);
          }
        };
    List<Supplier<Optional<RuntimeException>>> workers = new ArrayList<>(List.of(worker));
    for (int more = 1; more < Math.min(atOnce, all.size()); more++) {
      workers.add(start(worker));
    }
    List<RuntimeException> failures = workers.stream().flatMap(it -> it.get().stream()).toList();
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }
}
