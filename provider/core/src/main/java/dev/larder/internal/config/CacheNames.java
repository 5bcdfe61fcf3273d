package dev.larder.internal.config;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Finds the caches in a HOCON block. {@code com.shop.Order { ... }} without quotes is three nested blocks to the parser,
 * so the end of a name has to be told from the settings inside it.
 *
 * <p>A block that resembles a setting is taken for one, so that a misspelt key is reported instead of becoming a cache.
 *
 * @param keys every key of a cache
 * @param blockKeys those of them whose value is a block
 */
record CacheNames(Set<String> keys, Set<String> blockKeys) {

    /** Calls the action with the name and block of each cache whose name begins with this node. */
    void visit(Node node, BiConsumer<String, Node> action) {
        visit(node.markRead().block(), node.name(), false, action);
    }

    private void visit(Node node, String name, boolean isDotted, BiConsumer<String, Node> action) {
        boolean hasSettings = node.children().stream().anyMatch(this::isSetting);
        boolean inPackage = isDotted && !isClassName(node);
        List<Node> longerNames = node.children().stream()
                .filter(child -> child.is(Node.Kind.BLOCK) && !isSetting(child))
                .filter(child -> leadsToCache(child)
                        || (!hasSettings && (inPackage || child.children().isEmpty())))
                .toList();
        if (longerNames.isEmpty() || longerNames.size() < node.children().size()) {
            action.accept(name, node);
        }
        longerNames.forEach(child -> visit(child.markRead(), name + "." + child.name(), true, action));
    }

    private boolean isSetting(Node node) {
        if (!node.is(Node.Kind.BLOCK)) {
            return keys.contains(node.name());
        }
        return !isClassName(node)
                && blockKeys.stream()
                        .anyMatch(key -> Spelling.resembles(node.name(), key) || key.startsWith(node.name() + "-"))
                && node.children().stream().noneMatch(this::leadsToCache);
    }

    private boolean leadsToCache(Node node) {
        return node.is(Node.Kind.BLOCK)
                && (isClassName(node)
                        || node.children().stream()
                                .anyMatch(child -> keys.contains(child.name()) || leadsToCache(child)));
    }

    private static boolean isClassName(Node node) {
        return !node.name().isEmpty() && Character.isUpperCase(node.name().charAt(0));
    }
}
