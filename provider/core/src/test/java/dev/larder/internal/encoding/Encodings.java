package dev.larder.internal.encoding;

import com.shop.model.Product;
import java.util.List;

final class Encodings {
    /** That of a cache of products with no further settings. */
    static final Encoding DEFAULT = allowing();

    private Encodings() {}

    static Encoding allowing(String... packages) {
        return new Encoding(
                new AllowedClasses(List.of(Object.class, Product.class), List.of(packages)),
                Encodings.class.getClassLoader(),
                null);
    }

    static Object roundTrip(Object value) {
        return DEFAULT.decodeValue(DEFAULT.encodeValue(value));
    }
}
