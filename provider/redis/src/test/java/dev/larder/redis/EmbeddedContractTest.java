package dev.larder.redis;

import dev.larder.LarderConfiguration;

class EmbeddedContractTest extends CacheContract {
    @Override
    <K, V> LarderConfiguration<K, V> place(LarderConfiguration<K, V> configuration) {
        return configuration;
    }
}
