package dev.larder.benchmarks.caches;

import java.io.Serializable;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Kinds of key. Equal ids give equal keys. */
public enum Keys {
    STRING("String"),
    LONG("Long"),
    UUID("UUID"),
    RECORD("record"),
    ENTITY("Hibernate-like");

    private final String label;

    Keys(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** A new object on each call. */
    public Object make(int id) {
        return switch (this) {
            case STRING -> "product:" + id;
            case LONG -> Long.valueOf(1_000L + id);
            case UUID -> {
                SplittableRandom random = new SplittableRandom(id);
                yield new java.util.UUID(random.nextLong(), random.nextLong());
            }
            case RECORD -> new TenantKey("tenant-" + id % 16, id / 16);
            case ENTITY -> new EntityKey(1_000L + id, "com.shop.Product");
        };
    }

    /** Makes each id's key once. */
    IntFunction<Object> pool(int ids) {
        Object[] made = new Object[ids];
        return id -> {
            if (made[id] == null) {
                made[id] = make(id);
            }
            return made[id];
        };
    }

    private record TenantKey(String tenant, long id) implements Serializable {}

    /** Like the keys of a second-level cache: an id of any type, an entity's name, and a hash code worked out once. */
    private static final class EntityKey implements Serializable {
        private static final long serialVersionUID = 1L;

        private final Serializable id;
        private final String entity;
        private final int hash;

        EntityKey(Serializable id, String entity) {
            this.id = id;
            this.entity = entity;
            this.hash = Objects.hash(entity, id);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof EntityKey that
                    && hash == that.hash
                    && entity.equals(that.entity)
                    && id.equals(that.id);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
