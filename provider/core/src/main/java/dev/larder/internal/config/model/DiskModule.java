package dev.larder.internal.config.model;

/** Tells whether the optional disk tier is there, without loading it or its native library. */
public final class DiskModule {
    public static final String ARTIFACT = "dev.larder:larder-disk";

    /** The class of its store factory. A class file is found even in a module that opens nothing. */
    public static final String FACTORY_FILE = "dev/larder/disk/DiskStoreFactory.class";

    private DiskModule() {}

    public static boolean isPresent(ClassLoader loader) {
        return loader.getResource(FACTORY_FILE) != null
                || DiskModule.class.getClassLoader().getResource(FACTORY_FILE) != null;
    }
}
