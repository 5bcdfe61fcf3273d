package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.annotation.DirtiesContext.HierarchyMode.EXHAUSTIVE;

import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

/** Spring's test framework keeps one context open for each distinct configuration. These are without the starter. */
class TestContextsTest {
    private static final String SEPARATE_MANAGERS = "larder.separate-managers";

    private final TestContext first = new TestContextManager(First.class).getTestContext();
    private final TestContext second = new TestContextManager(Second.class).getTestContext();

    @AfterEach
    void closeContexts() {
        System.clearProperty(SEPARATE_MANAGERS);
        first.markApplicationContextDirty(EXHAUSTIVE);
        second.markApplicationContextDirty(EXHAUSTIVE);
    }

    @Test
    void contextsShareOneManagerByDefault() {
        first.getApplicationContext();

        assertThatThrownBy(() -> Application.startWithoutStarter("logging.level.org.springframework=off"))
                .rootCause()
                .hasMessageContainingAll("stock", "already exists");
    }

    @Test
    void withSeparateManagersNeitherContextSeesOrClosesTheOthersCaches() {
        System.setProperty(SEPARATE_MANAGERS, "true");

        assertThat(warehouseCallsToFindABook(first)).isOne();
        assertThat(warehouseCallsToFindABook(first)).isZero();
        assertThat(warehouseCallsToFindABook(second)).isOne();
        assertThat(hits(first)).isEqualTo(1);
        assertThat(hits(second)).isZero();

        first.markApplicationContextDirty(EXHAUSTIVE);

        assertThat(warehouseCallsToFindABook(second)).isZero();
        assertThat(hits(second)).isEqualTo(1);
    }

    private static int warehouseCallsToFindABook(TestContext test) {
        ApplicationContext context = test.getApplicationContext();
        context.getBean(Books.class).find(1);
        return context.getBean(Warehouse.class).takeCalls();
    }

    private static double hits(TestContext test) {
        return test.getApplicationContext()
                .getBean(MeterRegistry.class)
                .get("cache.gets")
                .tags("cache", "books", "result", "hit")
                .functionCounter()
                .count();
    }

    @SpringBootTest(
            classes = Bookshop.class,
            properties = {"spring.application.name=first", Application.WITHOUT_STARTER})
    static class First {}

    @SpringBootTest(
            classes = Bookshop.class,
            properties = {"spring.application.name=second", Application.WITHOUT_STARTER})
    static class Second {}
}
