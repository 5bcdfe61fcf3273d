package dev.larder.internal.config;

import dev.larder.DiskSettings;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a cache keeps its entries: in the heap, on disk or on Redis. Then it applies the settings that such a
 * cache can have.
 *
 * <p>Defaults never make a cache impossible: one that this kind of cache cannot have is left out. The same setting in
 * the cache's own entry, or in the code, is an error.
 */
final class StorageSettings {
    private static final String OFF_REDIS = " Remove it, or keep this cache in the JVM with redis = null.";

    private final CacheSettings cache;
    private final Layer own;
    private final Layer all;

    StorageSettings(CacheSettings cache, Layer own, Layer all) {
        this.cache = cache;
        this.own = own;
        this.all = all;
    }

    /** Refuses an entry that contradicts itself, or that lacks what one of its settings needs. */
    void check() {
        if (all.get(Setting.REDIS_URI) == null || (own.get(Setting.REDIS_URI) == null && own.is(Setting.DISK))) {
            String needsRedis = "applies only to a cache on Redis. Set redis.uri, or remove it.";
            own.refuse(Setting.REDIS, needsRedis);
            own.refuseIf(Setting.LOCAL_CACHE, true, needsRedis);
        } else {
            own.refuse(
                    Setting.BOUNDS,
                    "cannot bound a cache on Redis, where the server's maxmemory is the bound and"
                            + " local-cache.max-entries bounds the local copies." + OFF_REDIS);
            own.refuse(
                    List.of(Setting.EVICTION_POLICY),
                    "cannot apply to a cache on Redis, where the server's maxmemory-policy decides." + OFF_REDIS);
            own.refuse(
                    List.of(Setting.REMOVAL_LISTENER, Setting.DISK), "cannot be set for a cache on Redis." + OFF_REDIS);
            own.refuseIf(Setting.STORE_BY_VALUE, false, "cannot be off for a cache on Redis." + OFF_REDIS);
        }
        if (own.is(Setting.DISK)) {
            own.refuseIf(
                    Setting.STORE_BY_VALUE,
                    false,
                    "cannot be off for a cache on disk. Remove it, or remove the disk block.");
            if (all.get(Setting.DISK_DIRECTORY) == null || all.get(Setting.DISK_MAX_BYTES) == null) {
                own.refuse(
                        List.of(Setting.DISK),
                        "needs a directory and a bound, as in disk { directory = /var/cache/shop, max-bytes = 1GiB }.");
            }
        }
    }

    /** A cache in the heap that nothing tells to copy stores by value if {@code copiesByDefault}. */
    void applyTo(LarderConfiguration<Object, Object> target, boolean copiesByDefault) {
        boolean choseDisk = target.getDisk().isPresent() || own.is(Setting.DISK);
        String uri = target.getRedis().isPresent()
                ? target.getRedis().get().uri()
                : (choseDisk ? own : all).get(Setting.REDIS_URI);
        if (uri == null) {
            applyInJvm(target, all);
            applyDiskAndCopying(target, choseDisk, copiesByDefault);
            checkSerializers(target);
            return;
        }
        applyRedis(target, uri);
        applyInJvm(target, own);
        target.setStoreByValue(target.isStoreByValue() && own.get(Setting.STORE_BY_VALUE, true));
        if (own.is(Setting.DISK)) {
            applyDisk(target);
        }
        if (target.getRemovalListener().isEmpty()) {
            cache.warn(Setting.REMOVAL_LISTENER, "does not apply to the cache %s, which is on Redis.");
        }
    }

    /** These settings are about a cache in this JVM, so a cache on Redis does not take them from defaults. */
    private void applyInJvm(LarderConfiguration<Object, Object> target, Layer settings) {
        target.setEvictionEnabled(target.isEvictionEnabled() && settings.get(Setting.EVICTION, true));
        if (!target.isEvictionPolicySet()) {
            settings.ifSet(Setting.EVICTION_POLICY, target::setEvictionPolicy);
        }
        if (target.getMaxEntries().isEmpty()) {
            settings.ifSet(Setting.MAX_ENTRIES, target::setMaxEntries);
        }
        if (target.getMaxBytes().isEmpty()) {
            settings.ifSet(Setting.MAX_BYTES, target::setMaxBytes);
        }
        if (target.getWeigher().isEmpty()) {
            settings.ifSet(Setting.WEIGHER, weigher -> target.setWeigher(weigher.create()));
        }
        if (target.getRemovalListener().isEmpty()) {
            settings.ifSet(Setting.REMOVAL_LISTENER, listener -> target.setRemovalListener(listener.create()));
        }
        if (target.getRedis().isEmpty()
                && target.getMaxEntries().isEmpty()
                && target.getMaxBytes().isEmpty()
                && !settings.mentions(Setting.MAX_ENTRIES)) {
            cache.warn(
                    Setting.UNSTATED_CAPACITY,
                    "gives the cache %s no entryCapacity, so it has no bound but the memory budget, where cache2k"
                            + " holds 1,802 entries. Set entryCapacity, to -1 for no bound.");
        }
    }

    private void applyDiskAndCopying(
            LarderConfiguration<Object, Object> target, boolean choseDisk, boolean copiesByDefault) {
        // A cache that asks for a disk tier does not take store-by-value = false from defaults.
        Boolean stated = (choseDisk ? own : all).get(Setting.STORE_BY_VALUE);
        Boolean copier = choseDisk
                ? null
                : all.get(Setting.TYPE_COPIERS, Map.of())
                        .get(target.getValueType().getName());
        boolean overridesCode = stated == null ? Boolean.TRUE.equals(copier) : stated && all.is(Setting.COPIES_ALWAYS);
        if (stated == null) {
            stated = copier;
        }
        boolean mayCopy = overridesCode || (target.isStoreByValue() && !Boolean.FALSE.equals(stated));
        if (choseDisk || (mayCopy && all.is(Setting.DISK))) {
            applyDisk(target);
        }
        target.setStoreByValue(mayCopy
                && (stated != null || copiesByDefault || target.getDisk().isPresent()));
    }

    private void applyDisk(LarderConfiguration<Object, Object> target) {
        DiskSettings disk = target.getDisk().orElse(null);
        // Only a cache's own entry can make the code's disk tier forget its entries.
        boolean persistent = (disk == null ? all : own).get(Setting.DISK_PERSISTENT, true);
        if (disk == null) {
            Path directory = all.get(Setting.DISK_DIRECTORY);
            Long maxBytes = all.get(Setting.DISK_MAX_BYTES);
            if (directory == null || maxBytes == null) {
                // Defaults may name just the directory, for the caches that give a bound.
                return;
            }
            disk = DiskSettings.of(directory, maxBytes);
        }
        target.setDisk(disk.withPersistent(disk.persistent() && persistent)
                .withSync(unlessChanged(disk.sync(), DiskSettings.Sync.EVERY_SECOND, Setting.DISK_SYNC)));
    }

    /** Larder cannot call a serializer that was written for Ehcache, so what it copies must be Serializable. */
    private void checkSerializers(LarderConfiguration<Object, Object> target) {
        if (target.isStoreByValue()) {
            checkSerializer(target.getKeyType(), Setting.KEY_SERIALIZER);
            checkSerializer(target.getValueType(), Setting.VALUE_SERIALIZER);
        }
    }

    private void checkSerializer(Class<?> type, Setting<Boolean> setting) {
        ConfigNode serializer = all.source(setting);
        for (Map.Entry<Class<?>, ConfigNode> byType :
                all.get(Setting.TYPE_SERIALIZERS, Map.of()).entrySet()) {
            if (serializer == null && byType.getKey().isAssignableFrom(type)) {
                serializer = byType.getValue();
            }
        }
        if (serializer == null) {
            return;
        }
        // An abstract type says nothing about its instances.
        boolean isOpen = type == Object.class || Modifier.isAbstract(type.getModifiers());
        if (!isOpen && !Serializable.class.isAssignableFrom(type)) {
            throw serializer.error("is a serializer for Ehcache, which Larder cannot call, and the cache "
                    + cache.quotedName() + " copies " + type.getName() + ", which is not Serializable. Make it"
                    + " Serializable, or share the objects with store-by-value = false in Larder's settings.");
        }
        cache.warn(serializer, "is replaced by Larder's own copying, so the cache %s needs Serializable objects.");
    }

    private void applyRedis(LarderConfiguration<Object, Object> target, String uri) {
        RedisSettings plain = RedisSettings.of(uri);
        RedisSettings code = target.getRedis().orElse(plain);
        List<String> packages = unlessChanged(code.allowedPackages(), plain.allowedPackages(), Setting.REDIS_PACKAGES);
        boolean formatFromCode = code.codec() != null || code.jsonValues();
        target.setRedis(new RedisSettings(
                uri,
                unlessChanged(code.timeout(), plain.timeout(), Setting.REDIS_TIMEOUT),
                Stream.concat(packages.stream(), all.get(Setting.APPLICATION_PACKAGES, List.of()).stream())
                        .distinct()
                        .toList(),
                formatFromCode ? code.codec() : all.get(Setting.REDIS_CODEC),
                localCache(code.localCache()),
                code.keyPrefix() == null ? all.get(Setting.REDIS_KEY_PREFIX) : code.keyPrefix(),
                formatFromCode ? code.jsonValues() : all.is(Setting.REDIS_JSON),
                code.sslContext() == null ? all.get(Setting.REDIS_SSL_CONTEXT) : code.sslContext(),
                code.credentials() == null ? all.get(Setting.REDIS_CREDENTIALS) : code.credentials()));
    }

    private @Nullable LocalCacheSettings localCache(@Nullable LocalCacheSettings fromCode) {
        if (!all.is(Setting.LOCAL_CACHE)) {
            return fromCode;
        }
        LocalCacheSettings plain = LocalCacheSettings.defaults();
        LocalCacheSettings code = fromCode == null ? plain : fromCode;
        return new LocalCacheSettings(
                unlessChanged(code.maxEntries(), plain.maxEntries(), Setting.LOCAL_MAX_ENTRIES),
                unlessChanged(code.timeout(), plain.timeout(), Setting.LOCAL_TIMEOUT),
                unlessChanged(code.notifications(), plain.notifications(), Setting.LOCAL_NOTIFICATIONS),
                unlessChanged(code.pollInterval(), plain.pollInterval(), Setting.LOCAL_POLL_INTERVAL));
    }

    /** The files' value, unless the code changed the setting from its default. */
    private <T> T unlessChanged(T fromCode, T byDefault, Setting<T> setting) {
        return fromCode.equals(byDefault) ? all.get(setting, byDefault) : fromCode;
    }
}
