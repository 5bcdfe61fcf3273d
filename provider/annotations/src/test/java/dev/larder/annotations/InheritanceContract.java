package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.Test;

/** Which methods cache, and in which cache, in a hierarchy of types. */
abstract class InheritanceContract extends Contract {
    InheritanceContract(Function<Class<?>[], Application> container) {
        super(
                container,
                Heir.class,
                Overrider.class,
                Users.class,
                Orders.class,
                Typed.class,
                Bridged.class,
                Narrowed.class,
                Implementer.class,
                Visible.class,
                WholeClass.class);
    }

    @Test
    void inheritedMethodCachesUnderTheNameOfItsDeclaration() {
        Heir bean = application.get(Heir.class);
        assertThat(List.of(bean.find("a"), bean.find("a"))).containsOnly("a#1");
        assertThat(manager().getCacheNames()).containsExactly(Base.class.getName() + ".find(java.lang.String)");
    }

    @Test
    void overrideWithoutAnAnnotationDoesNotCache() {
        Overrider bean = application.get(Overrider.class);
        assertThat(List.of(bean.find("a"), bean.find("a"))).containsExactly("a#1!", "a#2!");
    }

    @Test
    void subclassDefaultsNameTheCacheOfInheritedMethods() {
        Users users = application.get(Users.class);
        Orders orders = application.get(Orders.class);
        users.find("u");
        orders.find("o");
        orders.find("u");
        orders.forget("u");
        assertThat(valuesIn("users")).containsExactly("u#1");
        assertThat(valuesIn("orders")).containsExactly("o#1");
    }

    @Test
    void genericMethodIsInterceptedOnceThroughEitherType() {
        Typed bean = application.get(Typed.class);
        Finder<String> finder = bean;
        assertThat(List.of(finder.find("a"), bean.find("a"))).containsOnly("a#1");
        assertThat(manager().getCacheNames()).containsExactly(Typed.class.getName() + ".find(java.lang.String)");
    }

    @Test
    void overrideWithNarrowerTypesCachesThroughEitherType() {
        Narrowed bean = application.get(Narrowed.class);
        Bounded<Integer> bounded = bean;
        assertThat(List.of(bounded.find(1), bounded.find(1), bean.find(1))).containsOnly("1#1");
    }

    @Test
    void inheritedMethodCachesThroughAnInterfaceThatTheSubclassAdds() {
        Bridged bean = application.get(Bridged.class);
        Finder<String> finder = bean;
        assertThat(List.of(finder.find("a"), finder.find("a"), bean.find("a"))).containsOnly("a#1");
    }

    @Test
    void methodInheritedFromAPackagePrivateClassCaches() {
        Visible bean = application.get(Visible.class);
        assertThat(List.of(bean.find("a"), bean.find("a"))).containsOnly("a#1");
    }

    @Test
    void annotationsOfAnAbstractMethodApplyToItsImplementation() {
        Implementer bean = application.get(Implementer.class);
        Catalogue<String> catalogue = bean;
        assertThat(List.of(catalogue.find("a", 1), bean.find("a", 2), bean.find("a")))
                .containsExactly("a#1", "a#1", "a#2");
        assertThat(valuesIn("catalogue")).containsExactly("a#1");
    }

    @Test
    void defaultMethodCaches() {
        Implementer bean = application.get(Implementer.class);
        assertThat(bean.token()).isEqualTo(bean.token());
    }

    @Test
    void annotationOnAClassCoversItsBusinessMethods() {
        WholeClass bean = application.get(WholeClass.class);
        assertThat(List.of(bean.find("a"), bean.find("a"), bean.refresh("a"), bean.refresh("a"), bean.toString()))
                .containsExactly("a#1", "a#1", "a#2", "a#3", "whole");
        assertThat(manager().getCacheNames())
                .containsExactlyInAnyOrder(WholeClass.class.getName() + ".find(java.lang.String)", "own");
    }

    public static class Base extends Counting {
        @CacheResult
        public String find(String id) {
            return answer(id);
        }
    }

    public static class Heir extends Base {}

    public static class Overrider extends Base {
        @Override
        public String find(String id) {
            return super.find(id) + "!";
        }
    }

    public abstract static class Repository extends Base {
        @CacheRemove
        public void forget(String id) {}
    }

    @CacheDefaults(cacheName = "users")
    public static class Users extends Repository {}

    @CacheDefaults(cacheName = "orders")
    public static class Orders extends Repository {}

    public interface Finder<T> {
        T find(T id);
    }

    public static class Typed extends Counting implements Finder<String> {
        @Override
        @CacheResult
        public String find(String id) {
            return answer(id);
        }
    }

    public static class Bridged extends Base implements Finder<String> {}

    public abstract static class Bounded<T extends Number> extends Counting {
        public abstract CharSequence find(T id);
    }

    public static class Narrowed extends Bounded<Integer> {
        @Override
        @CacheResult
        public String find(Integer id) {
            return answer(id);
        }
    }

    static class Hidden extends Counting {
        @CacheResult
        public String find(String id) {
            return answer(id);
        }
    }

    public static class Visible extends Hidden {}

    @CacheDefaults(cacheName = "catalogue")
    public interface Catalogue<T> {
        @CacheResult
        String find(@CacheKey T id, int attempt);

        @CacheResult(cacheName = "tokens")
        default UUID token() {
            return UUID.randomUUID();
        }
    }

    public static class Implementer extends Counting implements Catalogue<String> {
        @Override
        public String find(String id, int attempt) {
            return answer(id);
        }

        public String find(String id) {
            return answer(id);
        }
    }

    @CacheResult
    public static class WholeClass extends Counting {
        @Inject
        public boolean initialise() {
            return true;
        }

        public String find(String id) {
            return helper(id);
        }

        @CacheResult(cacheName = "own", skipGet = true)
        public String refresh(String id) {
            return helper(id);
        }

        private String helper(String id) {
            return answer(id);
        }

        @Override
        public String toString() {
            return "whole";
        }
    }
}
