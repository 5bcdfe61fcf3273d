package dev.larder.model;

import dev.larder.RemovalCause;
import dev.larder.RemovalListener;
import dev.larder.model.Subject.Removal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Removals in their order for each key, which is the only order that is promised. */
final class RemovalLog implements RemovalListener<Integer, Integer> {
    private static final long serialVersionUID = 1L;

    private transient Map<Integer, List<Removal>> byKey = new HashMap<>();

    @Override
    public synchronized void onRemoval(Integer key, Integer value, RemovalCause cause) {
        byKey.computeIfAbsent(key, same -> new ArrayList<>()).add(new Removal(value, cause));
    }

    synchronized Map<Integer, List<Removal>> take() {
        Map<Integer, List<Removal>> taken = byKey;
        byKey = new HashMap<>();
        return taken;
    }
}
