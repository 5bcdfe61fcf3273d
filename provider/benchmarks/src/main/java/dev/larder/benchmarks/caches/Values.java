package dev.larder.benchmarks.caches;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.stream.IntStream;

/** Kinds of value. */
public enum Values {
    INTEGER("an Integer"),
    STRING("a String"),
    ORDER("an order"),
    KILOBYTE("a 1 KB array"),
    MEGABYTE("a 1 MB array"),
    RECORDS("a list of 1,000 records"),
    SELF_WRITING("a class with writeObject");

    private final String label;

    Values(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    boolean isMutable() {
        return this != INTEGER && this != STRING;
    }

    /** A new object on each call. Integers and Strings are equal to one another, so conditional writes succeed. */
    public Object make() {
        return switch (this) {
            case INTEGER -> Integer.valueOf(1_000);
            case STRING -> "A value of some length. ".repeat(2);
            case ORDER -> new Order();
            case KILOBYTE -> new byte[1 << 10];
            case MEGABYTE -> new byte[1 << 20];
            case RECORDS ->
                new ArrayList<>(IntStream.range(0, 1_000)
                        .mapToObj(id -> new Price("sku-" + id, id))
                        .toList());
            case SELF_WRITING -> new Profile();
        };
    }

    private record Price(String sku, long cents) implements Serializable {}

    /** Mutable throughout, so that nothing but its Strings can be shared. */
    @SuppressWarnings({"JavaUtilDate", "serial"})
    static final class Order implements Serializable {
        long id = 4_711;
        String customer = "customer-42";
        Date placed = new Date(1_700_000_000_000L);
        List<OrderLine> lines = new ArrayList<>(List.of(new OrderLine(1), new OrderLine(2), new OrderLine(3)));
    }

    static final class OrderLine implements Serializable {
        private static final long serialVersionUID = 1L;

        String sku;
        int quantity;
        long cents;

        OrderLine(int number) {
            sku = "sku-" + number;
            quantity = number;
            cents = 995L * number;
        }
    }

    static final class Profile implements Serializable {
        private static final long serialVersionUID = 1L;

        String name = "customer-42";
        transient long visits = 7;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeLong(visits);
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            visits = in.readLong();
        }
    }
}
