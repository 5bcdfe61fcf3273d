package dev.larder.internal.jcache.boundary;

import dev.larder.internal.support.Log;
import java.util.ArrayList;
import java.util.List;
import javax.cache.configuration.Factory;
import org.jspecify.annotations.Nullable;

/** Makes a cache's callbacks from their factories, and closes them. */
public final class Resources {
    private final Checks<?, ?> checks;
    private final ClassLoader loader;
    private final List<Object> open = new ArrayList<>();

    public Resources(Checks<?, ?> checks, ClassLoader loader) {
        this.checks = checks;
        this.loader = loader;
    }

    /** {@code FactoryBuilder} looks for classes through the thread, which has to see the manager's. */
    public <T> T create(Factory<? extends T> factory) {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        boolean swap = !sees(callers, loader);
        T made;
        try {
            if (swap) {
                thread.setContextClassLoader(loader);
            }
            made = factory.create();
        } finally {
            if (swap) {
                thread.setContextClassLoader(callers);
            }
        }
        if (made == null) {
            throw new IllegalArgumentException(checks.about(
                    "has a factory, " + factory.getClass().getName() + ", that gave null. Fix or remove it."));
        }
        synchronized (open) {
            open.add(made);
        }
        return made;
    }

    private static boolean sees(@Nullable ClassLoader child, ClassLoader parent) {
        return child != null && (child == parent || sees(child.getParent(), parent));
    }

    /** One object may serve in several roles, and is closed when it leaves the last. */
    public void close(Object resource) {
        synchronized (open) {
            int index = indexOf(resource);
            if (index < 0) {
                return;
            }
            open.remove(index);
            if (indexOf(resource) >= 0) {
                return;
            }
        }
        try {
            if (resource instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Exception failure) {
            Log.warn(checks.about("could not close " + resource.getClass().getName() + "."), failure);
        }
    }

    private int indexOf(Object resource) {
        for (int i = 0; i < open.size(); i++) {
            if (open.get(i) == resource) {
                return i;
            }
        }
        return -1;
    }

    public void closeAll() {
        List<Object> all;
        synchronized (open) {
            all = List.copyOf(open);
        }
        all.forEach(this::close);
    }
}
