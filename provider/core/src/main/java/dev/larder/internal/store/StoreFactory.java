package dev.larder.internal.store;

/** The service by which another module supplies a kind of store. */
public interface StoreFactory {
    /** The module's artifact, such as {@code larder-redis}. */
    String artifact();

    /** Opens a store, or throws {@link StoreException} if the configuration cannot be honoured. */
    Store open(StoreContext context);
}
