package dev.larder.model;

import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;

class AdaptiveModelTest extends ModelContract {
    @Override
    protected Eviction configure(LarderConfiguration<Integer, Integer> configuration) {
        configuration.setEvictionPolicy(EvictionPolicy.ADAPTIVE);
        return Eviction.ANY_ONE;
    }
}
