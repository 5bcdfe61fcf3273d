package dev.larder.internal.config;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What one file, or one set of properties, says. */
final class Declarations {
    private record Entry(Layer inherited, Layer own) {}

    private final Layer manager = new Layer();
    private final Layer defaults = new Layer();
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Set<String> declared = new LinkedHashSet<>();

    Layer manager() {
        return manager;
    }

    /** The settings of every cache that has no entry. */
    Layer defaults() {
        return defaults;
    }

    /** Declares a cache with all its settings. Those written outside its node count as defaults. */
    void declare(String name, Node node, Layer settings) {
        if (!declared.add(name)) {
            throw node.error("declares the cache \"" + Node.shown(name) + "\" a second time. Keep one declaration.");
        }
        entries.put(name, new Entry(settings.within(node, false), settings.within(node, true)));
    }

    /** Gives other defaults to a cache that the code may create. */
    void anticipate(String name, Layer settings) {
        entries.putIfAbsent(name, new Entry(settings, new Layer()));
    }

    Set<String> declared() {
        return declared;
    }

    Layer inheritedBy(String name) {
        Entry entry = entries.get(name);
        return entry == null ? defaults : entry.inherited();
    }

    Layer ownedBy(String name) {
        Entry entry = entries.get(name);
        return entry == null ? new Layer() : entry.own();
    }
}
