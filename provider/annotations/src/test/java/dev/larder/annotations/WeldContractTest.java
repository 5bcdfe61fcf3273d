package dev.larder.annotations;

import org.junit.jupiter.api.Nested;

class WeldContractTest {
    @Nested
    class Results extends ResultContract {
        Results() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Exceptions extends ExceptionContract {
        Exceptions() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Writes extends WriteContract {
        Writes() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Inheritance extends InheritanceContract {
        Inheritance() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Customisation extends CustomisationContract {
        Customisation() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Misuse extends MisuseContract {
        Misuse() {
            super(WeldApplication::start);
        }
    }

    @Nested
    class Loading extends LoadingContract {
        Loading() {
            super(WeldApplication::start);
        }
    }
}
