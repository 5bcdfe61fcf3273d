package dev.larder.examples.guice;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.larder.annotations.guice.CacheAnnotationsModule;
import java.io.PrintStream;
import java.util.function.Consumer;
import javax.cache.Caching;

/** Uses {@link Books} through Guice, and shows which calls reach the table. */
public final class Bookshop {
    private static final String ISBN = "978-0";

    private Bookshop() {}

    public static void main(String[] args) {
        run(System.out);
    }

    static void run(PrintStream out) {
        // snippet: install
        Injector injector = Guice.createInjector(new CacheAnnotationsModule());
        Books books = injector.getInstance(Books.class);
        // end snippet
        BookTable table = injector.getInstance(BookTable.class);
        Consumer<String> find = when -> {
            Book book = books.find(ISBN);
            out.printf(
                    "%s: %s, table reads: %d%n", when, book == null ? "none" : book.cents() + " cents", table.reads());
        };

        table.upsert(ISBN, new Book(ISBN, "Moby-Dick", 1200));
        find.accept("first call");
        find.accept("second call");
        books.save(ISBN, new Book(ISBN, "Moby-Dick", 1500));
        find.accept("after save");
        books.discountAll(100);
        find.accept("after discountAll");
        books.delete(ISBN);
        find.accept("after delete");

        Caching.getCachingProvider().close();
    }
}
