package dev.larder.examples.guice;

import java.io.Serializable;

/** Serializable, because a cache stores by value unless it is told otherwise. */
public record Book(String isbn, String title, int cents) implements Serializable {}
