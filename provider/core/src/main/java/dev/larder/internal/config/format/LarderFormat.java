package dev.larder.internal.config.format;

import dev.larder.Codec;
import dev.larder.DiskSettings;
import dev.larder.EntryTimeout;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.RedisSettings;
import dev.larder.RemovalListener;
import dev.larder.Ticker;
import dev.larder.Weigher;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.PropertyTree;
import dev.larder.internal.config.source.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Larder's own settings, from the {@code larder} block of a file or from properties. An unknown key is an error. */
public final class LarderFormat {
    public static final String PREFIX = "larder.";

    private static final Set<String> MANAGER_KEYS =
            Set.of("memory-budget", "create-missing-caches", "separate-managers", "defaults", "caches");
    private static final Set<String> BLOCK_KEYS = Set.of("expiry", "redis", "local-cache", "disk", "listeners");

    /** Other products' keys, in lower case and without hyphens, each with an example of Larder's. */
    private static final Map<String, String> FOREIGN_KEYS = Map.of(
            "(default|entry)?(ttl|timetolive)(seconds)?|(expires?)?afterwrite|expiration|expires?|lifespan",
                    "expiry.time = 10m",
            "tti|timetoidle(seconds)?|(expires?)?afteraccess|maxidle(time)?|idle(scan)?time",
                    "expiry { policy = sliding, time = 10m }",
            "eternal", "expiry.policy = never",
            "(max|maximum)?size|(entry)?capacity|maximumentries|maxentrieslocalheap|heap", "max-entries = 10000",
            "(max|maximum)weight|maxmemory|maxbyteslocalheap|offheap", "max-bytes = 64MiB",
            "refresh(afterwrite|ahead)?", "refresh-after = 1m",
            "(record|enable)?stats|enablestatistics", "statistics = true",
            "storebyreference", "store-by-value = false",
            "evictionlistener", "removal-listener = com.shop.Closer",
            "overflowtodisk|persistence", "disk { directory = /var/cache/shop, max-bytes = 1GiB }");

    private final Classes classes;

    public LarderFormat(Classes classes) {
        this.classes = classes;
    }

    /** Other keys beside the {@code larder} block may feed substitutions, but these were meant to be in it. */
    public static void refuseStrayKeys(ConfigNode root, boolean hasSettings) {
        for (ConfigNode key : root.unread()) {
            if (Spelling.resembles(key.name(), "larder")) {
                throw key.error(key.whyUnread());
            }
            if (!hasSettings || MANAGER_KEYS.contains(key.name())) {
                throw key.error("is outside the larder block. Put larder { ... } around Larder's settings.");
            }
        }
    }

    /** Whether the property begins like one of Larder's. Applications name properties after their libraries too. */
    public static boolean isMeantForLarder(String property) {
        List<String> path = ConfigNode.split(property);
        return path.size() > 1 && MANAGER_KEYS.stream().anyMatch(key -> Spelling.resembles(path.get(1), key));
    }

    /** The keys of the {@code larder} block. */
    public static Set<String> managerKeys() {
        return MANAGER_KEYS;
    }

    /** The path of every key of a cache, such as {@code expiry} and {@code expiry.time}. */
    public Set<String> cacheKeys() {
        ConfigNode cache = ConfigNode.root("");
        BLOCK_KEYS.forEach(key -> cache.add(key, ""));
        readCache(new Block(cache, new Layer()));
        Set<String> paths = new TreeSet<>(cache.keysAskedFor());
        for (ConfigNode block : cache.children()) {
            block.keysAskedFor().forEach(key -> paths.add(block.name() + "." + key));
        }
        return paths;
    }

    public Declarations readProperties(Map<String, String> properties, String origin) {
        ConfigNode root = PropertyTree.of(properties, origin);
        ConfigNode larder = root.child("larder");
        return larder == null ? new Declarations() : readFile(larder);
    }

    public Declarations readFile(ConfigNode larder) {
        Declarations declarations = new Declarations();
        Block manager = new Block(larder, declarations.manager());
        manager.read("memory-budget", Setting.MEMORY_BUDGET, Scalars::bytes);
        manager.read("create-missing-caches", Setting.CREATE_MISSING_CACHES, Scalars::flag);
        manager.read("separate-managers", Setting.SEPARATE_MANAGERS, Scalars::flag);

        // Reading a block, even an empty one, tells which keys a cache has.
        ConfigNode given = larder.child("defaults");
        ConfigNode defaults = given == null ? ConfigNode.root("") : given;
        readCache(new Block(defaults, declarations.defaults()));
        CacheNames names = new CacheNames(defaults.keysAskedFor(), BLOCK_KEYS);

        ConfigNode caches = larder.child("caches");
        for (ConfigNode first :
                caches == null ? List.<ConfigNode>of() : caches.block().children()) {
            names.visit(first, (name, node) -> {
                Layer settings = new Layer().overlay(declarations.defaults());
                readCache(new Block(node, settings));
                declarations.declare(name, node, settings);
            });
        }
        refuseUnknownKeys(larder);
        return declarations;
    }

    private static void refuseUnknownKeys(ConfigNode node) {
        List<ConfigNode> unknown = node.unread();
        if (!unknown.isEmpty()) {
            ConfigNode key = unknown.get(0);
            throw key.error(FOREIGN_KEYS.entrySet().stream()
                    .filter(foreign -> Spelling.letters(key.name()).matches(foreign.getKey()))
                    .map(foreign -> "is not a known key. In Larder, a cache says this as " + foreign.getValue() + ".")
                    .findFirst()
                    .orElseGet(key::whyUnread));
        }
    }

    private void readCache(Block cache) {
        cache.read("key-type", Setting.KEY_TYPE, classes::type);
        cache.read("value-type", Setting.VALUE_TYPE, classes::type);
        cache.read("store-by-value", Setting.STORE_BY_VALUE, Scalars::flag, Setting.COPIES_ALWAYS);
        cache.read("statistics", Setting.STATISTICS, Scalars::flag);
        cache.read("management", Setting.MANAGEMENT, Scalars::flag);
        cache.read("read-through", Setting.READ_THROUGH, Scalars::flag);
        cache.read("write-through", Setting.WRITE_THROUGH, Scalars::flag);
        cache.read("loader", Setting.LOADER, node -> classes.factory(node, CacheLoader.class));
        cache.read("writer", Setting.WRITER, node -> classes.factory(node, CacheWriter.class));
        cache.read(
                "listeners",
                Setting.LISTENERS,
                list -> list.items().stream().map(classes::listener).toList());
        cache.read("max-entries", Setting.MAX_ENTRIES, node -> isUnlimited(node) ? null : Scalars.count(node, 1));
        cache.read(
                "max-bytes",
                Setting.MAX_BYTES,
                node -> isUnlimited(node) ? null : Scalars.bytes(node),
                Setting.CAPPED_BY_BUDGET);
        cache.read("weigher", Setting.WEIGHER, node -> classes.factory(node, Weigher.class));
        cache.read("eviction", Setting.EVICTION, Scalars::flag);
        cache.read(
                "eviction-policy",
                Setting.EVICTION_POLICY,
                node -> Scalars.choice(node, EvictionPolicy.class, "lru or adaptive"));
        cache.read("removal-listener", Setting.REMOVAL_LISTENER, node -> classes.factory(node, RemovalListener.class));
        cache.read("refresh-after", Setting.REFRESH_AFTER, Scalars::positiveTime, Setting.REFRESH_FROM_PEER);
        cache.read("load-timeout", Setting.LOAD_TIMEOUT, Scalars::positiveTime);
        cache.read("not-found-timeout", Setting.NOT_FOUND_TIMEOUT, Scalars::positiveTime);
        cache.read("entry-timeout", Setting.ENTRY_TIMEOUT, node -> classes.factory(node, EntryTimeout.class));
        cache.read("ticker", Setting.TICKER, this::ticker);
        readExpiry(cache.inner("expiry", Setting.EXPIRY, "expiry.time = 10m"));
        readRedis(cache.inner("redis", Setting.REDIS, "redis.uri = \"redis://localhost:6379\""));
        readLocalCache(cache.inner("local-cache", List.of(Setting.LOCAL_CACHE), "local-cache.max-entries = 10000"));
        readDisk(cache.inner("disk", List.of(Setting.DISK), "disk { directory = /var/cache/shop, max-bytes = 1GiB }"));
    }

    private static boolean isUnlimited(ConfigNode bound) {
        return Scalars.word(bound).equals("unlimited");
    }

    private Factory<Ticker> ticker(ConfigNode node) {
        return switch (Scalars.word(node)) {
            case "system" -> FactoryBuilder.factoryOf(Ticker.system());
            case "coarse" -> FactoryBuilder.factoryOf(Ticker.coarse());
            default -> {
                if (!node.text().contains(".")) {
                    throw node.badValue("system, coarse or the full name of a Ticker class");
                }
                yield classes.factory(node, Ticker.class);
            }
        };
    }

    private void readExpiry(@Nullable Block expiry) {
        if (expiry == null) {
            return;
        }
        Layer settings = expiry.settings();
        ConfigNode policy = expiry.read(
                "policy",
                Setting.EXPIRY_KIND,
                node -> Scalars.choice(node, Expiry.Kind.class, "never, absolute or sliding"));
        boolean never = policy != null && settings.get(Setting.EXPIRY_KIND) == Expiry.Kind.NEVER;
        if (policy != null && settings.get(Setting.EXPIRY_KIND) != Expiry.Kind.SLIDING) {
            // An inherited at-most belongs to the sliding policy that this one replaces.
            settings.set(Setting.EXPIRY_MAX_AGE, null, policy);
        }
        ConfigNode time =
                expiry.read("time", Setting.EXPIRY_TIME, node -> never ? noTime(node) : Scalars.positiveTime(node));
        ConfigNode maxAge = expiry.read("at-most", Setting.EXPIRY_MAX_AGE, Scalars::positiveTime);
        boolean isBuiltIn = policy != null || time != null || maxAge != null;
        ConfigNode custom = expiry.read("class", Setting.EXPIRY_POLICY, node -> {
            if (isBuiltIn) {
                throw node.error("replaces policy and time, and at-most too. Remove it, or remove those keys.");
            }
            settings.clear(Setting.EXPIRY, node);
            return classes.<ExpiryPolicy>factory(node, ExpiryPolicy.class);
        });
        if (isBuiltIn || custom != null) {
            settings.set(Setting.EXPIRY_PRECEDENCE, null, expiry.node());
        }
        if (never) {
            settings.set(Setting.EXPIRY_TIME, null, expiry.node());
        }
    }

    private static @Nullable Duration noTime(ConfigNode time) {
        if (!Scalars.time(time, "").isZero()) {
            throw time.badValue("0 or absent with the policy never. Choose absolute or sliding to let entries expire");
        }
        return null;
    }

    private void readRedis(@Nullable Block redis) {
        if (redis != null) {
            redis.read("uri", Setting.REDIS_URI, ConfigNode::text);
            redis.read("timeout", Setting.REDIS_TIMEOUT, Scalars::positiveTime);
            redis.read(
                    "allowed-packages",
                    Setting.REDIS_PACKAGES,
                    list -> list.items().stream().map(ConfigNode::text).toList());
            redis.read("key-prefix", Setting.REDIS_KEY_PREFIX, node -> node.isBlank() ? null : node.text());
            redis.read("ssl-context", Setting.REDIS_SSL_CONTEXT, node -> classes.factory(node, SSLContext.class));
            redis.read(
                    "credentials",
                    Setting.REDIS_CREDENTIALS,
                    node -> classes.factory(node, RedisSettings.Credentials.class));
            // Each of the two formats takes back the other's default.
            ConfigNode values = redis.read("values", Setting.REDIS_JSON, LarderFormat::isJson, Setting.REDIS_CODEC);
            boolean json = values != null && redis.settings().is(Setting.REDIS_JSON);
            redis.read("codec", Setting.REDIS_CODEC, node -> {
                if (json) {
                    throw node.error("cannot be combined with values = json. Keep one of them.");
                }
                redis.settings().set(Setting.REDIS_JSON, null, node);
                return classes.<Codec>factory(node, Codec.class);
            });
        }
    }

    private static boolean isJson(ConfigNode format) {
        return switch (Scalars.word(format)) {
            case "json" -> true;
            case "java" -> false;
            default -> throw format.badValue("java or json");
        };
    }

    private static void readDisk(@Nullable Block disk) {
        if (disk != null) {
            disk.settings().set(Setting.DISK, true, disk.node());
            disk.read("directory", Setting.DISK_DIRECTORY, Scalars::path);
            disk.read("max-bytes", Setting.DISK_MAX_BYTES, Scalars::bytes);
            disk.read("persistent", Setting.DISK_PERSISTENT, Scalars::flag);
            disk.read(
                    "sync",
                    Setting.DISK_SYNC,
                    node -> Scalars.choice(node, DiskSettings.Sync.class, "every-second or always"));
        }
    }

    private static void readLocalCache(@Nullable Block local) {
        if (local != null) {
            local.settings().set(Setting.LOCAL_CACHE, true, local.node());
            local.read("max-entries", Setting.LOCAL_MAX_ENTRIES, node -> Scalars.count(node, 1));
            local.read("timeout", Setting.LOCAL_TIMEOUT, Scalars::positiveTime);
            local.read("notifications", Setting.LOCAL_NOTIFICATIONS, Scalars::flag);
            local.read("poll-interval", Setting.LOCAL_POLL_INTERVAL, Scalars::positiveTime);
        }
    }

    /** A block, and the layer that it is read into. A null clears a setting, or all those of an inner block. */
    private record Block(ConfigNode node, Layer settings) {
        Block {
            node.block();
        }

        /** Returns the key, if the block has it. It then also clears the settings that it replaces. */
        <T> @Nullable ConfigNode read(
                String key, Setting<T> setting, Function<ConfigNode, @Nullable T> reader, Setting<?>... replaced) {
            ConfigNode value = node.child(key);
            if (value != null) {
                settings.clear(List.of(replaced), value);
                settings.set(setting, value.is(ConfigNode.Kind.NULL) ? null : reader.apply(value), value);
            }
            return value;
        }

        @Nullable
        Block inner(String key, List<Setting<?>> contents, String example) {
            ConfigNode inner = node.child(key);
            if (inner != null && inner.is(ConfigNode.Kind.NULL)) {
                settings.clear(contents, inner);
                return null;
            }
            if (inner != null && (inner.is(ConfigNode.Kind.VALUE) || inner.is(ConfigNode.Kind.LIST))) {
                throw inner.error("must be a block of settings, as in " + example + ".");
            }
            return inner == null ? null : new Block(inner, settings);
        }
    }
}
