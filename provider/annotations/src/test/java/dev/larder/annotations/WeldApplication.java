package dev.larder.annotations;

import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;

record WeldApplication(SeContainer container) implements Application {
    /** The extension is not named here: Weld has to find it on the class path. */
    static Application start(Class<?>... beanClasses) {
        return new WeldApplication(
                SeContainerInitializer.newInstance().addBeanClasses(beanClasses).initialize());
    }

    @Override
    public <T> T get(Class<T> beanClass) {
        return container
                .select(beanClass)
                .handlesStream()
                .filter(handle -> handle.getBean().getBeanClass() == beanClass)
                .findFirst()
                .orElseThrow()
                .get();
    }

    @Override
    public void close() {
        container.close();
    }
}
