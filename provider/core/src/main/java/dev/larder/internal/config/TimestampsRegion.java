package dev.larder.internal.config;

/** Hibernate's record of when each table last changed. If it loses an entry, cached queries serve stale rows. */
final class TimestampsRegion {
    private static final String[] NAMES = {
        "default-update-timestamps-region",
        "org.hibernate.cache.spi.TimestampsRegion",
        "org.hibernate.cache.spi.UpdateTimestampsCache"
    };

    private TimestampsRegion() {}

    /** Hibernate joins a region prefix to the name with a dot. */
    static boolean isNamed(String cacheName) {
        for (String name : NAMES) {
            int start = cacheName.length() - name.length();
            if (cacheName.endsWith(name) && (start == 0 || cacheName.charAt(start - 1) == '.')) {
                return true;
            }
        }
        return false;
    }
}
