/** Starts a throwaway {@code redis-server}. It is not published. */
module dev.larder.launcher {
    requires static org.jspecify;

    exports dev.larder.launcher;
}
