package dev.larder.internal.config.model;

/** Tells whether the optional disk tier is there, without loading it or its native library. */
public final class DiskModule {
    public static final String ARTIFACT = "dev.larder:larder-disk";

    /** The file by which the module offers its service. */
    public static final String SERVICE_FILE = "META-INF/services/dev.larder.internal.store.DiskStoreFactory";

    private DiskModule() {}

    public static boolean isPresent(ClassLoader loader) {
        return loader.getResource(SERVICE_FILE) != null
                || DiskModule.class.getClassLoader().getResource(SERVICE_FILE) != null;
    }
}
