package dev.larder.disk;

import dev.larder.LarderConfiguration;
import dev.larder.disk.files.Records;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreFactory;

/** Opens the stores of caches with disk settings. The core looks for this class by name to tell that the module is there. */
public final class DiskStoreFactory implements StoreFactory {
    @Override
    public String artifact() {
        return "larder-disk";
    }

    @Override
    public Store open(StoreContext context) {
        LarderConfiguration<?, ?> configuration = context.configuration();
        Records records = new Records(
                context.cacheName(),
                configuration.getDisk().orElseThrow(),
                configuration.getTicker(),
                configuration.isEvictionEnabled());
        try {
            return new DiskStore(context, records);
        } catch (RuntimeException | Error failure) {
            records.close(false);
            throw failure;
        }
    }
}
