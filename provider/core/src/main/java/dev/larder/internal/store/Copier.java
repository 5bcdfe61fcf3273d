package dev.larder.internal.store;

/** Keeps what a cache stores apart from its users' objects. Each method may throw {@link StoreException}. */
public interface Copier {
    /** Shares everything. */
    Copier BY_REFERENCE = new Copier() {
        @Override
        public Object freeze(Object value) {
            return value;
        }

        @Override
        public Object thaw(Object stored) {
            return stored;
        }

        @Override
        public Object copy(Object key) {
            return key;
        }
    };

    /** The stored form of a value, which later changes to the value do not reach. */
    Object freeze(Object value);

    /** A value for a user, through which the stored form cannot be changed. */
    Object thaw(Object stored);

    /** An equal key that shares nothing mutable with this one. */
    Object copy(Object key);
}
