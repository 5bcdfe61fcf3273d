package dev.larder.examples.basics;

import java.io.Serializable;

/** A row of the shop's one table. It is Serializable because JCache stores by value unless told otherwise. */
record Product(int id, String name, int priceInCents, int stock) implements Serializable {
    Product withStock(int newStock) {
        return new Product(id, name, priceInCents, newStock);
    }
}
