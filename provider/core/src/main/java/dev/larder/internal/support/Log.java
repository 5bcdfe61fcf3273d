package dev.larder.internal.support;

/** Larder's log. Messages hold no key, value or password. */
public final class Log {
    private Log() {}

    public static void warn(String message) {
        logger().log(System.Logger.Level.WARNING, message);
    }

    /** Logs where users' code failed, but not the exception's message, which may quote a key or a value. */
    public static void warn(String message, Throwable failure) {
        Throwable root = Causes.root(failure);
        Throwable trace = new Throwable(root.getClass().getName());
        trace.setStackTrace(root.getStackTrace());
        logger().log(System.Logger.Level.WARNING, message, trace);
    }

    /** Looked up on demand, because starting the logging system would slow every start. */
    private static System.Logger logger() {
        return System.getLogger("dev.larder");
    }
}
