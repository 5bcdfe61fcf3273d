package dev.larder.examples.spring;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** A synchronised method that uses other keys of its own cache while it runs. */
@Service
public class Categories {
    private final Warehouse warehouse;

    /** This bean as others see it. A plain call to {@code this} would go around the cache. */
    private final ObjectProvider<Categories> self;

    Categories(Warehouse warehouse, ObjectProvider<Categories> self) {
        this.warehouse = warehouse;
        this.self = self;
    }

    // snippet: sync
    @Cacheable(cacheNames = "paths", sync = true)
    public String path(String category) {
        String parent = warehouse.parentOf(category);
        return parent == null ? category : self.getObject().path(parent) + " > " + category;
    }
    // end snippet
}
