package dev.larder.internal.config;

import dev.larder.internal.support.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs each of a manager's warnings once, however many caches share the setting that it is about. */
final class Warnings {
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    void log(String message) {
        if (logged.add(message)) {
            Log.warn(message);
        }
    }

    void about(Node node, String predicate) {
        log(node.say(predicate));
    }

    /** Reports those of the named children that are present: keys that a peer knows and Larder has no use for. */
    void withoutEffect(Node parent, String... names) {
        for (String name : names) {
            Node child = parent.child(name);
            if (child != null) {
                withoutEffect(child);
            }
        }
    }

    void withoutEffect(Node node) {
        node.skip();
        about(node, "has no effect in Larder. You can remove it.");
    }

    void copierIsReplaced(Node copier) {
        about(copier, "is replaced by Larder's own copying, which needs Serializable objects.");
    }

    void unknownKeysUnder(Node node) {
        node.unread().forEach(unknown -> about(unknown, unknown.whyUnread() + " It is ignored."));
    }
}
