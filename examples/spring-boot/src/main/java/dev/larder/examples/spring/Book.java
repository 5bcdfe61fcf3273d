package dev.larder.examples.spring;

import java.io.Serializable;
import java.util.List;

/** Serializable, because JCache stores by value unless told otherwise. */
public record Book(int id, String title, List<String> tags) implements Serializable {}
