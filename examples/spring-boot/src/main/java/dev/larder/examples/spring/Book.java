package dev.larder.examples.spring;

import java.io.Serializable;
import java.util.List;

/** Serializable only for a cache that stores by value, as those of {@code bookshop.conf} do. */
public record Book(int id, String title, List<String> tags) implements Serializable {}
