package com.shop.other;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;

/** A class outside every cache's declared packages, which counts how often it is decoded. */
public final class Stranger implements Serializable {
    public static final AtomicInteger DECODED = new AtomicInteger();

    private static final long serialVersionUID = 1L;

    private void readObject(ObjectInputStream input) throws IOException, ClassNotFoundException {
        input.defaultReadObject();
        DECODED.incrementAndGet();
    }
}
