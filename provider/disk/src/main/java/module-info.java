/** Keeps the values of Larder's caches on disk. It has no API of its own: see {@code dev.larder.DiskSettings}. */
module dev.larder.disk {
    requires dev.larder;
    requires rocksdbjni;
    requires static org.jspecify;

    provides dev.larder.internal.store.StoreFactory with
            dev.larder.disk.DiskStoreFactory;
}
