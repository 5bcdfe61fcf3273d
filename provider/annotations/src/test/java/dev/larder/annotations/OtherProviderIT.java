package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract on Guice over Caffeine. The build takes Larder and CDI off the class path for it. */
class OtherProviderIT {
    @ParameterizedTest
    @ValueSource(strings = {"dev.larder.LarderCache", "jakarta.enterprise.inject.spi.Extension"})
    void optionalDependencyIsAbsent(String className) {
        assertThatThrownBy(() -> Class.forName(className)).isInstanceOf(ClassNotFoundException.class);
    }

    @Nested
    class Results extends ResultContract {
        Results() {
            super(GuiceApplication::start);
        }
    }

    @Nested
    class Exceptions extends ExceptionContract {
        Exceptions() {
            super(GuiceApplication::start);
        }
    }

    @Nested
    class Writes extends WriteContract {
        Writes() {
            super(GuiceApplication::start);
        }
    }

    @Nested
    class Inheritance extends InheritanceContract {
        Inheritance() {
            super(GuiceApplication::start);
        }
    }

    @Nested
    class Customisation extends CustomisationContract {
        Customisation() {
            super(GuiceApplication::start);
        }
    }
}
