package dev.larder.annotations;

/** A running container that has no cache manager of its own. */
interface Application extends AutoCloseable {
    <T> T get(Class<T> beanClass);

    @Override
    void close();
}
