package dev.staygone.storage;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Walks a long list a page at a time, so that neither memory nor a transaction grows with it. */
public final class Pagination {
  public static final int SIZE = 2000;

  private Pagination() {}

  /** Each page is read after the last item of the one before, until one is empty. */
  public static <T, K> Iterable<List<T>> pages(
      K start, Function<K, List<T>> pageAfter, Function<T, K> position) {
    return () ->
        new Iterator<>() {
          private K after = start;
          private @Nullable List<T> page;

          @Override
          public boolean hasNext() {
            if (page == null) {
              page = pageAfter.apply(after);
            }
            return !page.isEmpty();
          }

          @Override
          public List<T> next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            List<T> next = requireNonNull(page);
            after = position.apply(next.get(next.size() - 1));
            page = null;
            return next;
          }
        };
  }

  public static <T, K> Stream<T> items(
      K start, Function<K, List<T>> pageAfter, Function<T, K> position) {
    return StreamSupport.stream(pages(start, pageAfter, position).spliterator(), false)
        .flatMap(List::stream);
  }

  /** The items one at a time, for a merge. */
  public static <T> Iterator<T> iterator(Iterable<List<T>> pages) {
    Iterator<List<T>> rest = pages.iterator();
    return new Iterator<>() {
      private Iterator<T> page = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return page.hasNext() || rest.hasNext();
      }

      @Override
      public T next() {
        if (!page.hasNext()) {
          page = rest.next().iterator();
        }
        return page.next();
      }
    };
  }
}
