package dev.larder.internal.support;

/** Finds the application's class loader where Larder's own is only its parent, as under a container or DevTools. */
public final class ContextLoader {
    private ContextLoader() {}

    /** The loader of Larder's classes. */
    public static ClassLoader own() {
        return ContextLoader.class.getClassLoader();
    }

    /**
     * The thread's context loader, or Larder's own if that one does not see Larder. Pool threads and OSGi bundles have
     * context loaders that know nothing of the application.
     */
    public static ClassLoader orOwn() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        try {
            return context != null
                            && Class.forName(ContextLoader.class.getName(), false, context) == ContextLoader.class
                    ? context
                    : own();
        } catch (ClassNotFoundException e) {
            return own();
        }
    }
}
