package dev.larder.internal.config.source;

import dev.larder.internal.support.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs each of a manager's warnings once, however many caches share the setting that it is about. */
public final class Warnings {
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    public void log(String message) {
        if (logged.add(message)) {
            Log.warn(message);
        }
    }

    public void about(ConfigNode node, String predicate) {
        log(node.describe(predicate));
    }

    /** Reports those of the named children that are present: keys that a peer knows and Larder has no use for. */
    public void withoutEffect(ConfigNode parent, String... names) {
        for (String name : names) {
            ConfigNode child = parent.child(name);
            if (child != null) {
                withoutEffect(child);
            }
        }
    }

    public void withoutEffect(ConfigNode node) {
        node.skip();
        about(node, "has no effect in Larder. You can remove it.");
    }

    public void copierIsReplaced(ConfigNode copier) {
        about(copier, "is replaced by Larder's own copying, which needs Serializable objects.");
    }

    public void unknownKeysUnder(ConfigNode node) {
        node.unread().forEach(unknown -> about(unknown, unknown.whyUnread() + " It is ignored."));
    }
}
