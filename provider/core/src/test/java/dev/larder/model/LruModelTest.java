package dev.larder.model;

import dev.larder.LarderConfiguration;

class LruModelTest extends ModelContract {
    @Override
    protected Eviction configure(LarderConfiguration<Integer, Integer> configuration) {
        return Eviction.LEAST_RECENTLY_USED;
    }
}
