package dev.larder.redis.connection;

/**
 * Is told when copies of the server's keys may have become stale. It is called on a network thread and must not wait.
 */
public interface Watcher {
    /** A key that was read has changed. */
    void changed(byte[] key);

    /** Any key may have changed without a notification: the server was flushed, or a connection was lost or moved. */
    void lostTrack();

    /** One server has stopped answering. A watcher that is added meanwhile hears this too. */
    default void outageBegan() {}

    /** That server answers again, or another has taken its place. */
    default void outageEnded() {}
}
