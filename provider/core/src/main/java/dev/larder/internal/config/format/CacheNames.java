package dev.larder.internal.config.format;

import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Spelling;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Finds the caches in a HOCON block. To the parser, {@code com.shop.Order { ... }} without quotes is three nested
 * blocks, so the end of a name has to be told from the settings inside it.
 *
 * <p>The rule: a block is part of a name unless it is a key of a cache. One that is named like a key but holds only
 * further caches, as {@code redis} does in {@code com.shop.redis.Session}, is part of a name too.
 *
 * @param keys every key of a cache
 * @param blockKeys the keys, at any depth, whose value is a block
 */
record CacheNames(Set<String> keys, Set<String> blockKeys) {

    /** Calls the action with the name and block of each cache whose name begins with this node. */
    void visit(ConfigNode node, BiConsumer<String, ConfigNode> action) {
        visit(node.markRead().block(), node.name(), action);
    }

    private void visit(ConfigNode node, String name, BiConsumer<String, ConfigNode> action) {
        List<ConfigNode> longerNames =
                node.children().stream().filter(child -> !isSetting(child)).toList();
        if (isEmpty(node) || longerNames.size() < node.children().size()) {
            action.accept(name, node);
        }
        longerNames.forEach(child -> visit(child.markRead(), name + "." + child.name(), action));
    }

    private boolean isSetting(ConfigNode node) {
        if (!node.is(ConfigNode.Kind.BLOCK)) {
            return true;
        }
        if (keys.contains(node.name())) {
            return node.children().isEmpty() || !node.children().stream().allMatch(this::holdsCache);
        }
        return isMisspeltSetting(node);
    }

    /**
     * Such a block is left unread, and so is reported instead of becoming a cache. {@code local-cach.max-entries}
     * would be a valid cache, so the keys with a hyphen count even then, unless the block is named like a class.
     */
    private boolean isMisspeltSetting(ConfigNode node) {
        return blockKeys.stream()
                .filter(key -> Spelling.resembles(node.name(), key) || key.startsWith(node.name() + "-"))
                .anyMatch(key -> !holdsCache(node) || (key.contains("-") && isLeafInLowerCase(node)));
    }

    private boolean isLeafInLowerCase(ConfigNode node) {
        return !node.name().matches("\\p{Lu}.*") && node.children().stream().noneMatch(this::holdsCache);
    }

    private boolean holdsCache(ConfigNode node) {
        if (!node.is(ConfigNode.Kind.BLOCK)) {
            return false;
        }
        boolean mayBeCache = !blockKeys.contains(node.name()) && !keys.contains(node.name());
        return (mayBeCache
                        && (isEmpty(node) || node.children().stream().anyMatch(child -> keys.contains(child.name()))))
                || node.children().stream().anyMatch(this::holdsCache);
    }

    private static boolean isEmpty(ConfigNode node) {
        return node.children().isEmpty() || node.wasWrittenEmpty();
    }
}
