package dev.larder.annotations;

import org.junit.jupiter.api.Nested;

/** The whole contract, on Larder. */
abstract class AllContracts extends AnyProviderContracts {
    @Nested
    class Misuse extends MisuseContract {
        Misuse() {
            super(container());
        }
    }

    @Nested
    class Loading extends LoadingContract {
        Loading() {
            super(container());
        }
    }

    @Nested
    class Refreshing extends RefreshContract {
        Refreshing() {
            super(container());
        }
    }
}
