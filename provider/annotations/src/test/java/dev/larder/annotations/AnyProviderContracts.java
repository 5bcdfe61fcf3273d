package dev.larder.annotations;

import java.util.function.Function;
import org.junit.jupiter.api.Nested;

/** The parts of the contract that are run on every provider. */
abstract class AnyProviderContracts {
    /** Starts a container with these bean classes. */
    abstract Function<Class<?>[], Application> container();

    @Nested
    class Results extends ResultContract {
        Results() {
            super(container());
        }
    }

    @Nested
    class Exceptions extends ExceptionContract {
        Exceptions() {
            super(container());
        }
    }

    @Nested
    class Writes extends WriteContract {
        Writes() {
            super(container());
        }
    }

    @Nested
    class Inheritance extends InheritanceContract {
        Inheritance() {
            super(container());
        }
    }

    @Nested
    class Customisation extends CustomisationContract {
        Customisation() {
            super(container());
        }
    }

    @Nested
    class WrappedResults extends WrappedResultContract {
        WrappedResults() {
            super(container());
        }
    }
}
