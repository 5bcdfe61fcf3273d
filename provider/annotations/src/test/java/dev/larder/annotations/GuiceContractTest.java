package dev.larder.annotations;

import org.junit.jupiter.api.Nested;

class GuiceContractTest {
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

    @Nested
    class Misuse extends MisuseContract {
        Misuse() {
            super(GuiceApplication::start);
        }
    }

    @Nested
    class Loading extends LoadingContract {
        Loading() {
            super(GuiceApplication::start);
        }
    }
}
