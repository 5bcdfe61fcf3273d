package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract on Guice over Caffeine. The build takes Larder and CDI off the class path for it. */
class OtherProviderIT extends AnyProviderContracts {
    @ParameterizedTest
    @ValueSource(strings = {"dev.larder.LarderCache", "jakarta.enterprise.inject.spi.Extension"})
    void optionalDependencyIsAbsent(String className) {
        assertThatThrownBy(() -> Class.forName(className)).isInstanceOf(ClassNotFoundException.class);
    }

    @Override
    Function<Class<?>[], Application> container() {
        return GuiceApplication::start;
    }
}
